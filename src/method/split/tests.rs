//! The kernel against the scalar split, on every instruction set that this CPU has.

use super::join::Term;
use super::lanes::{LaneCell, Lanes, Source};
use super::quarter::{Quarter, Row};
use super::side::{Colour, Packed, Parity};
use super::table::{SATURATED, Table};
use super::tally::{Job, Tally};
use super::thinning::Thinning;
use super::tuning::{Shape, Tuning};
use super::worker::SplitWorker;
use super::{NewWorker, Split, scalar};
use crate::board::{Lines, Problem};
use crate::method::{Route, Units, Worker};
use crate::simd::{Cpu, Simd, WithSimd, vectorised};
use crate::{Board, Cancel};

/// In batches of up to three units, so that lanes are both stored and streamed.
fn sums(split: &Split, mut worker: Box<dyn Worker + '_>) -> Vec<u128> {
    let units = Vec::from_iter(0..split.len());
    let families = units.chunk_by(|&a, &b| split.family(a).id == split.family(b).id);
    families
        .flat_map(|family| family.chunks(3))
        .flat_map(|batch| worker.count(batch, &Cancel::new()).unwrap())
        .collect()
}

fn with_white_rows(n: usize, rows: u64) -> Problem {
    let mut board = Board::new(n).unwrap();
    board.keep_white_rows(rows).unwrap();
    (&board).into()
}

fn check_every_tuning(problem: &Problem) {
    let split = Split::new(problem);
    let expected = sums(&split, split.worker(Route::Scalar));
    assert!(expected.iter().any(|&sum| sum > 0));
    for (cpu, choice) in Cpu::all().flat_map(|cpu| (0..72).map(move |choice| (cpu, choice))) {
        let retune = |_, shape: &Shape| Tuning {
            probe_depth: shape.probes.rows.min(choice % 3),
            lane_depth: shape.lanes.rows.min(choice / 3 % 4),
            groups: 2 + choice / 12 % 3,
            sparse: choice >= 36,
        };
        let worker = cpu.run(NewWorker { split: &split, retune: &retune });
        assert_eq!(sums(&split, worker), expected, "{cpu:?}, tuning {choice}");
    }
}

/// Small enough to run under emulation.
#[test]
fn no_kernel_or_tuning_changes_a_units_sum() {
    check_every_tuning(&Problem::open(9));
}

#[test]
fn tunings_agree_on_larger_and_constrained_boards() {
    let mut constrained = Board::new(12).unwrap();
    constrained.place(5, 2).and(constrained.block(6, 6)).unwrap();
    for problem in [Problem::open(11), Problem::open(12), (&constrained).into(), with_white_rows(16, 0x6cb1)]
    {
        check_every_tuning(&problem);
    }
}

#[test]
fn the_audits_detour_takes_another_depth_to_the_same_sums() {
    let split = Split::new(&Problem::open(14));
    let checked = |tuning: Tuning, shape: &Shape| {
        assert_ne!(tuning.detour(shape).lane_depth, tuning.lane_depth);
        tuning.detour(shape)
    };
    for cpu in Cpu::all() {
        let detour = sums(&split, cpu.run(NewWorker { split: &split, retune: &checked }));
        assert_eq!(detour, sums(&split, split.worker(Route::Fastest(cpu))));
    }
}

#[test]
fn every_layer_of_the_largest_boards_has_a_tuning() {
    for n in [31, 32] {
        let split = Split::new(&Problem::open(n));
        assert!(
            (0..split.len()).step_by(997).all(|unit| split.cost(unit).is_finite() && split.cost(unit) > 0.0)
        );
    }
}

/// Tallies two made-up quarters of `rows` rows and columns, in which no queen attacks any other.
struct AllCompatible {
    rows: usize,
    sparse: bool,
}

impl WithSimd for AllCompatible {
    type Output = u16;

    fn with_simd<S: Simd>(self, simd: S) -> u16 {
        let quarter = |diagonal| {
            let row = Row {
                usable: Packed((1 << self.rows) - 1),
                falling: diagonal,
                rising: diagonal,
                code_step: 0,
            };
            Quarter { rows: vec![row; self.rows], given: Packed(0) }
        };
        let (ranks, padding) = (&vec![0; 1 << self.rows], if self.sparse { 1 } else { 8 });
        let (quarters, thinning) = (&[quarter(0)], &Thinning::none());
        let source = Source { n: 16, quarters, ranks, reach: 1, depth: 0, padding, thinning };
        let tuning = Tuning { probe_depth: 0, lane_depth: 0, groups: 3, sparse: self.sparse };
        let (job, mut table) = (
            Job { source, tuning, forecast: Default::default(), stored: false, probe_ranks: ranks },
            Table::default(),
        );
        table.reset::<S>(1, 1, 1).unwrap();
        Tally::new(simd)
            .count(&job, quarter(16), &mut Lanes::default(), &mut table, &Cancel::new(), &mut || {})
            .unwrap();
        table.term(0)[0]
    }
}

#[test]
fn full_byte_counters_are_topped_up_and_full_cells_saturate() {
    for (cpu, sparse) in Cpu::all().flat_map(|cpu| [(cpu, false), (cpu, true)]) {
        let counts = [4, 5, 6].map(|rows| cpu.run(AllCompatible { rows, sparse }));
        // With five rows each byte gets 120 * 8 hits; with six the cell gets 720 * 720.
        assert_eq!(counts, [24 * 24, 120 * 120, SATURATED], "{cpu:?}");
    }
}

/// Counts the one term of a problem, changes its tables, and joins them again.
struct Rejoin<'a>(&'a Split, &'a mut dyn FnMut(&mut [Table; 2]));

impl WithSimd for Rejoin<'_> {
    type Output = u128;

    fn with_simd<S: Simd>(self, simd: S) -> u128 {
        let (Self(split, change), cancel) = (self, Cancel::new());
        let mut worker = SplitWorker::new(simd, split, &|tuning, _| tuning);
        worker.count(&[0], &cancel).unwrap();
        change(&mut worker.tables);
        let term = Term { problem: &split.problem, layer: &split.layers[0], rows: [0, 0], index: 0 };
        vectorised!(simd, term.join(simd, &worker.tables, &mut vec![], &cancel)).unwrap()
    }
}

fn each_cell(table: &mut Table, mut change: impl FnMut(&mut u16)) {
    for rank in 0..table.lane_cells as u16 {
        let (start, cells) = (table.row_start(LaneCell { rank, term: 0 }), table.probe_cells);
        table.counts_mut()[start..][..cells].iter_mut().for_each(&mut change);
    }
}

#[test]
fn saturated_cells_are_counted_again() {
    let (split, mut rng) = (Split::new(&with_white_rows(16, 0x6cb1)), fastrand::Rng::with_seed(1));
    for cpu in Cpu::all() {
        let mut saturate = |count: &mut u16| *count = if rng.bool() { SATURATED } else { *count };
        let mut change =
            |tables: &mut [Table; 2]| tables.iter_mut().for_each(|table| each_cell(table, &mut saturate));
        assert_eq!(cpu.run(Rejoin(&split, &mut change)), 4126);
    }
}

#[test]
fn dot_products_outgrow_32_bits() {
    let split = Split::new(&with_white_rows(16, 0x6cb1));
    let cells: usize = split.layers[0].reach(0).columns.iter().product();
    for cpu in Cpu::all() {
        for counts in [[7000, 7000], [8191, 7489], [32767, 32767], [32768, 1], [65534, 65534]] {
            let mut fill = |tables: &mut [Table; 2]| {
                (0..2).for_each(|i| each_cell(&mut tables[i], |count| *count = counts[i]))
            };
            assert_eq!(
                cpu.run(Rejoin(&split, &mut fill)),
                u128::from(counts[0]) * u128::from(counts[1]) * cells as u128
            );
        }
    }
}

/// Adds up `weight(white columns)` over the solutions with these white rows, from the kernel's tables.
fn weighted_by_columns(n: usize, rows: u64, weight: impl Fn(u64) -> u128) -> u128 {
    let (split, mut sum) = (Split::new(&with_white_rows(n, rows)), 0);
    let Some(layer) = split.layers.first() else { return 0 };
    let mut read = |tables: &mut [Table; 2]| {
        for (even, even_side) in layer.columns(Parity::Even).iter().enumerate() {
            for (odd, odd_side) in layer.columns(Parity::Odd).iter().enumerate() {
                let count = |colour: Colour, row: usize, column: usize| match tables[colour as usize].term(0)
                    [row * tables[colour as usize].stride + column]
                {
                    SATURATED => scalar::count_cell(&split.problem, layer, colour, [0, 0, even, odd]).into(),
                    count => u128::from(count),
                };
                let solutions = count(Colour::White, odd, even) * count(Colour::Black, even, odd);
                if solutions > 0 {
                    sum += solutions
                        * weight((even_side.lines(Colour::White) | odd_side.lines(Colour::White)).0);
                }
            }
        }
    };
    Cpu::all().next().unwrap().run(Rejoin(&split, &mut read));
    sum
}

/// One of the 4096 partial sums of ColorSplit (github.com/SergeyChere/colorsplit-nqueens).
///
/// It takes the white row sets that have these top 12 bits and are the least of their orbit, times the
/// orbit's size. A column set counts twice, once or not at all as it ranks above, with or below the rows.
fn colorsplit_chunk(n: usize, chunk: u64) -> u128 {
    let (all, [even, odd]) = (Lines::first(n).0, [Parity::Even, Parity::Odd].map(|parity| parity.lines(n).0));
    let reversed = |set: u64| set.reverse_bits() >> (64 - n);
    let rank = |set: u64| match n % 2 {
        1 => [set, reversed(set)].map(|image| [image & odd, image & even]).into_iter().min().unwrap(),
        _ => {
            let mut keys = [set, reversed(set)].map(|image| (image & odd).min(!image & odd));
            keys.sort_unstable();
            keys
        }
    };
    let term = |rows: u64| {
        let flips = [rows, reversed(rows), all ^ rows, all ^ reversed(rows)];
        let orbit = std::collections::BTreeSet::from_iter(&flips[..if n.is_multiple_of(2) { 4 } else { 2 }]);
        let is_balanced = Lines(rows & even).len() == Lines(rows & odd).len() + n % 2;
        let weight =
            |columns| u128::from(rank(columns) > rank(rows)) + u128::from(rank(columns) >= rank(rows));
        if is_balanced && orbit.first() == Some(&&rows) {
            orbit.len() as u128 * weighted_by_columns(n, rows, weight)
        } else {
            0
        }
    };
    (chunk << (n - 12)..(chunk + 1) << (n - 12)).map(term).sum()
}

#[test]
fn colorsplit_chunks_add_up_to_the_total() {
    for (n, total) in [(12, 14_200), (13, 73_712)] {
        assert_eq!((0..4096).map(|chunk| colorsplit_chunk(n, chunk)).sum::<u128>(), total);
    }
}

#[test]
#[ignore = "slow: scripts/slow-tests.sh runs it"]
fn our_tables_give_colorsplits_published_partial_sums() {
    let published = [
        (25, [(4053, 552), (4061, 2112)]),
        (26, [(2037, 10_432), (2044, 201_488)]),
        (27, [(4083, 86_504), (4087, 296)]),
        (28, [(2045, 4_866_336), (2047, 1968)]),
    ];
    for (n, chunks) in published {
        for (chunk, sum) in chunks {
            assert_eq!(colorsplit_chunk(n, chunk), sum, "n = {n}, chunk {chunk}");
            println!("n = {n}, chunk {chunk}: {sum}");
        }
    }
}

/// The board, the two checksums and the units' sums of a line of tests/samples/split-units.txt.
fn parse_pins(line: &str) -> (Problem, [u32; 2], Vec<(usize, u128)>) {
    let words: Vec<&str> = line.split(' ').collect();
    let mut board = Board::new(words[0].parse().unwrap()).unwrap();
    for constraint in words[1].split('+').filter(|&word| word != "-") {
        let (row, column) = constraint[1..].split_once(',').unwrap();
        let mark = if constraint.starts_with('Q') { Board::place } else { Board::block };
        mark(&mut board, row.parse().unwrap(), column.parse().unwrap()).unwrap();
    }
    let checksums = [words[2], words[3]].map(|hex| u32::from_str_radix(hex, 16).unwrap());
    let sums = words[4..].iter().map(|word| word.split_once('=').unwrap());
    let sums = sums.map(|(unit, sum)| (unit.parse().unwrap(), sum.parse().unwrap()));
    ((&board).into(), checksums, sums.collect())
}

#[test]
fn units_are_those_of_stored_journals() {
    for line in
        include_str!("../../../tests/samples/split-units.txt").lines().filter(|line| !line.starts_with('#'))
    {
        let (problem, checksums, sums) = parse_pins(line);
        let split = Split::new(&problem);
        let mut sides = crc32fast::Hasher::new();
        for layer in &split.layers {
            let columns = [Parity::Even, Parity::Odd].map(|parity| layer.columns(parity));
            for side in [layer.even_rows(), layer.odd_rows(), columns[0], columns[1]].concat() {
                sides.update(&side.lines(Colour::White).0.to_le_bytes());
                sides.update(&side.key.to_le_bytes());
                sides.update(&[side.has_twin.into()]);
            }
        }
        let mut weights = crc32fast::Hasher::new();
        for unit in (0..split.len()).step_by(1 + split.len() / 50_000) {
            weights.update(&(split.cost(unit) as u64).to_le_bytes());
        }
        assert_eq!([sides.finalize(), weights.finalize()], checksums, "{line}");
        assert!(!sums.is_empty(), "{line}");
        let mut worker = split.worker(Route::Fastest(Cpu::all().next().unwrap()));
        for (unit, sum) in sums {
            assert_eq!(worker.count(&[unit], &Cancel::new()).unwrap(), [sum], "unit {unit} of {line}");
        }
    }
}
