//! The split against the scalar search, stored journals and ColorSplit, on every instruction set.

use super::by_column::ColumnProducts;
use super::jobs::SplitProducts;
use super::side::{Colour, Parity, Side};
use super::{ByColumn, Split};
use crate::board::{Lines, Problem};
use crate::method::colour::NewMultiplier;
use crate::method::colour::tests::{at_full_pace, each_multiplier};
use crate::method::products::Products;
use crate::method::{Part, Route, Units};
use crate::simd::Cpu;
use crate::{Board, Cancel, Solutions};
use std::collections::BTreeSet;

fn sums(split: &impl Units, route: Route) -> Vec<u128> {
    split.worker(route).count(&Vec::from_iter(0..split.len()), &Cancel::new()).unwrap()
}

fn with_white_rows(problem: &Problem, rows: Lines) -> Problem {
    let mut board = Board::from(problem);
    board.keep_white_rows(rows.0).unwrap();
    (&board).into()
}

fn check_tunings(problem: &Problem, tunings: u64) {
    let split = Split::new(problem);
    let expected = sums(&split, Route::Scalar);
    assert!(expected.iter().any(|&sum| sum > 0));
    each_multiplier(tunings, |multiplier, name| {
        let mut products = SplitProducts::new(&split);
        let sum = |unit| at_full_pace(|pace| products.sum(unit, multiplier, pace)).unwrap();
        assert_eq!((0..split.len()).map(sum).collect::<Vec<_>>(), expected, "{name} on {problem:?}");
    });
}

/// Small enough to run under emulation.
#[test]
fn no_kernel_or_tuning_changes_a_units_sum() {
    check_tunings(&Problem::open(9), 12);
    check_tunings(&with_white_rows(&Problem::open(16), Lines(0x6cb1)), 12);
}

#[test]
fn tunings_agree_on_larger_and_constrained_boards() {
    let mut constrained = Board::new(13).unwrap();
    constrained.place(5, 2).and(constrained.block(6, 6)).unwrap();
    for problem in [Problem::open(12), Problem::open(13), (&constrained).into()] {
        check_tunings(&problem, 8);
    }
    // Several bands of bases, and lists of many slabs.
    check_tunings(&with_white_rows(&Problem::open(22), Lines(0x1ed920)), 4);
}

#[test]
fn columns_that_share_their_tables_have_the_scalar_sums() {
    let mut constrained = Board::new(12).unwrap();
    constrained.place(5, 2).and(constrained.block(0, 4)).unwrap();
    for problem in [Problem::open(10), Problem::open(11), (&constrained).into()] {
        // The odd columns go in several blocks.
        for (parity, most_stored) in [(0, usize::MAX), (1, 500)] {
            let units = ByColumn::new(&Part::Columns(parity).of(&problem));
            let expected = sums(&units, Route::Scalar);
            assert!(units.totals() > 1 && expected.iter().any(|&sum| sum > 0));
            each_multiplier(6, |multiplier, name| {
                let mut products = ColumnProducts::new(&units, most_stored);
                let sum = |unit| at_full_pace(|pace| products.sum(unit, multiplier, pace)).unwrap();
                assert_eq!((0..units.len()).map(sum).collect::<Vec<_>>(), expected, "{name} on {problem:?}");
            });
        }
    }
}

#[test]
fn the_audits_detour_comes_to_the_same_sums() {
    let split = Split::new(&Problem::open(15));
    for cpu in Cpu::all() {
        assert_eq!(sums(&split, Route::Detour(cpu)), sums(&split, Route::Fastest(cpu)));
    }
}

#[test]
fn every_layer_of_the_largest_boards_has_a_cost() {
    for n in [31, 32] {
        let split = Split::new(&Problem::open(n));
        assert!(
            (0..split.len()).step_by(997).all(|unit| split.cost(unit).is_finite() && split.cost(unit) > 0.0)
        );
    }
}

/// No route sees the layers that the law drops, so the solutions themselves must show that it drops none of theirs.
#[test]
fn the_spread_law_keeps_the_term_of_every_solution() {
    for n in 4..=13 {
        // A board that is not empty has no symmetry rule, and so all its terms.
        let mut board = Board::new(n).unwrap();
        board.block(0, 0).unwrap();
        let split = Split::new(&(&board).into());
        let live: BTreeSet<Lines> = (0..split.len())
            .map(|unit| split.unit(unit))
            .flat_map(|unit| {
                let white = |sides: &[Side], rank: usize| sides[rank].lines(Colour::White);
                let even = white(unit.layer.even_rows(), unit.even_rows);
                Vec::from_iter(unit.live_terms().map(|odd| even | white(unit.layer.odd_rows(), odd)))
            })
            .collect();
        for columns in Solutions::new(&board) {
            assert!(
                live.contains(&(0..n).filter(|&row| (row + columns[row]) % 2 == 0).collect()),
                "{columns:?}"
            );
        }
    }
}

/// The solutions with these white rows and columns: one cell of one term.
pub fn cell(n: usize, rows: Lines, columns: Lines) -> u128 {
    let usable = |row: usize| match rows.contains(row) {
        true => Colour::White.crossing(row, n) & columns,
        false => Colour::Black.crossing(row, n) - columns,
    };
    let split = Split::new(&Problem { rows: (0..n).map(usable).collect() });
    sums(&split, Route::Fastest(Cpu::all().next().unwrap())).iter().sum()
}

/// Adds up `weight(white columns)` over the solutions with these white rows, from the multiplier's tables.
fn solutions_by_columns(problem: &Problem, rows: Lines, weight: impl Fn(Lines) -> u32 + Sync) -> u128 {
    let split = Split::new(&with_white_rows(problem, rows));
    let Some(layer) = split.layers.first() else { return 0 };
    let columns = |parity: Parity, rank: usize| layer.columns(parity)[rank].lines(Colour::White);
    let weight =
        |[.., even, odd]: [usize; 4]| weight(columns(Parity::Even, even) | columns(Parity::Odd, odd));
    let multiplier = &mut *Cpu::all().next().unwrap().run(NewMultiplier(&|_| 0));
    at_full_pace(|pace| SplitProducts::new(&split).weighted_sum(0, weight, false, multiplier, pace)).unwrap()
}

/// One of the 4096 partial sums of ColorSplit (github.com/SergeyChere/colorsplit-nqueens).
///
/// It takes the white row sets that have these top 12 bits and are the least of their orbit, times the
/// orbit's size. A column set counts twice, once or not at all as it ranks above, with or below the rows.
fn colorsplit_chunk(n: usize, chunk: u64) -> u128 {
    let all = Lines::first(n).0;
    let [even, odd] = [Parity::Even, Parity::Odd].map(|parity| parity.lines(n).0);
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
        let orbit = BTreeSet::from_iter(&flips[..if n.is_multiple_of(2) { 4 } else { 2 }]);
        let is_balanced = Lines(rows & even).len() == Lines(rows & odd).len() + n % 2;
        let own = rank(rows);
        let weight = |Lines(columns)| u32::from(rank(columns) > own) + u32::from(rank(columns) >= own);
        if is_balanced && orbit.first() == Some(&&rows) {
            orbit.len() as u128 * solutions_by_columns(&Problem::open(n), Lines(rows), weight)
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
    check_pins(|n| if n <= 22 { usize::MAX } else { 1 });
}

#[test]
#[ignore = "slow: scripts/slow-tests.sh runs it"]
fn all_pinned_units_are_those_of_stored_journals() {
    check_pins(|_| usize::MAX);
}

/// Counts the cheapest `units(n)` of each board's pinned units.
fn check_pins(units: impl Fn(usize) -> usize) {
    for line in
        include_str!("../../../tests/samples/split-units.txt").lines().filter(|line| !line.starts_with('#'))
    {
        let (problem, checksums, mut sums) = parse_pins(line);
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
            weights.update(&(split.shard_weight(unit) as u64).to_le_bytes());
        }
        assert_eq!([sides.finalize(), weights.finalize()], checksums, "{line}");
        assert!(!sums.is_empty(), "{line}");
        let mut worker = split.worker(Route::Fastest(Cpu::all().next().unwrap()));
        sums.sort_by_key(|&(unit, _)| split.cost(unit) as u64);
        for &(unit, sum) in sums.iter().take(units(problem.size())) {
            assert_eq!(worker.count(&[unit], &Cancel::new()).unwrap(), [sum], "unit {unit} of {line}");
        }
    }
}
