//! The multiplier's counters at their limits. The methods' tests check it against the scalar search.

use super::quarter::Diagonals;
use super::{
    Base, Crosswise, Job, Lattice, Multiplier, NewMultiplier, Packed, Pairing, Product, Row, Stream,
};
use crate::Cancel;
use crate::method::pace::{Pace, Thinning};
use crate::simd::Cpu;
use std::sync::atomic::{AtomicU64, Ordering};

/// Calls `check` with the multiplier on every instruction set, and for each with this many seeded ways to
/// tune its jobs. The first is the model's own.
pub fn each_multiplier(tunings: u64, mut check: impl FnMut(&mut dyn Multiplier, &str)) {
    for (cpu, seed) in Cpu::with_models().flat_map(|cpu| (0..tunings).map(move |seed| (cpu, seed))) {
        let draws = AtomicU64::new(seed << 32);
        let choose = |choices: usize| match seed {
            0 => 0,
            _ => fastrand::Rng::with_seed(draws.fetch_add(1, Ordering::Relaxed)).usize(..choices),
        };
        check(&mut *cpu.run(NewMultiplier(&choose)), &format!("{cpu:?}, tuning {seed}"));
    }
}

pub fn at_full_pace<R>(work: impl FnOnce(&mut Pace) -> R) -> R {
    work(&mut Pace { cancel: &Cancel::new(), threads: 1, report: &mut drop, thinning: &mut Thinning::none() })
}

/// The square of one cell, whose two quarters of `size` queens stand as far apart as they can.
fn square_of_a_cell(size: usize, terms: usize, multiplier: &mut dyn Multiplier) -> [u128; 2] {
    let columns = Packed((1 << size) - 1);
    let rows = |first_column: i32| {
        (0..size as i32).map(|row| Row::new(32, 2 * row, first_column, columns)).collect()
    };
    let lattice = &Lattice::new(vec![columns]);
    let bases = &[Base { columns, reach: 1 }];
    let job = || Job {
        n: 32,
        first_rows: rows(0),
        bases,
        second_rows: rows(32),
        terms: vec![[Some(columns), None]; terms],
        lattice,
        reuse: 1,
    };
    // The stored cell comes after one that is empty.
    let lattice = &Lattice::new(vec![Packed(columns.0 << 1), columns]);
    let stored = Job { bases: &[Base { columns, reach: 2 }], lattice, ..job() };
    let pairing = Pairing::Crosswise(Crosswise::uniform(&|_, _, _| 1, vec![1], 1));
    let product = Product { stored: vec![stored], streams: vec![Stream { job: job(), pairing }] };
    [at_full_pace(|pace| multiplier.sums(&product, pace)).unwrap()[0], job().count(0, 0, 0)]
}

#[test]
fn counts_beyond_bytes_and_words_are_exact() {
    // Each quarter is an ordinary board, so the cell is the square of Q(size). Those of nine share their
    // corner diagonals, which rules out the pairs with queens in opposite corners: 28 solutions have each.
    for (size, cell) in [(4, 2 * 2), (5, 10 * 10), (7, 40 * 40), (8, 92 * 92), (9, 352 * 352 - 4 * 28 * 28)] {
        each_multiplier(4, |multiplier, name| {
            for terms in [1, 8, 16].into_iter().filter(|&terms| size < 9 || terms == 1) {
                let expected = [terms as u128 * cell * cell, cell];
                assert_eq!(
                    square_of_a_cell(size, terms, multiplier),
                    expected,
                    "{size} rows, {terms} terms, {name}"
                );
            }
        });
    }
}

#[test]
fn diagonals_are_told_apart_wherever_the_board_lies() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let n = rng.i32(2..=32);
        let [top, left] = [(); 2].map(|()| rng.i32(-32..32));
        let [a, b] = [(); 2].map(|()| [top + rng.i32(0..n), left + rng.i32(0..n)]);
        if (a[0] + a[1] - b[0] - b[1]) % 2 == 0 {
            let shift = rng.usize(..n as usize / 2);
            let diagonals = |[row, column]: [i32; 2]| -> Diagonals {
                Row::new(n as usize, row, column - 2 * shift as i32, Packed(!0)).diagonals(shift)
            };
            let share_one = a[0].abs_diff(b[0]) == a[1].abs_diff(b[1]);
            assert_eq!(diagonals(a).0 & diagonals(b).0 != 0, share_one, "n = {n}: {a:?} and {b:?}");
        }
    }
}
