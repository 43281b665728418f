//! The colour split one leaf at a time, sharing no code with the kernel: the check on it.

use super::Unit;
use super::layer::Layer;
use super::side::{Colour, Parity, from_centre};
use crate::board::{Lines, Problem};
use crate::error::refill;
use crate::{Cancel, Error};

/// A unit's sum. The spread law is not used, so this checks it too.
pub fn count_unit(problem: &Problem, unit: &Unit, cancel: &Cancel) -> Result<u128, Error> {
    let Unit { layer, even_rows, .. } = *unit;
    let [height, width] = layer.reach(even_rows).columns;
    let (mut white, mut sum) = (vec![], 0);
    for odd_rows in unit.odd_rows.clone() {
        refill(&mut white, height * width, 0u64)?;
        for colour in Colour::BOTH {
            let rows = layer.even_rows()[even_rows].lines(colour) | layer.odd_rows()[odd_rows].lines(colour);
            let rank =
                |columns: u64, parity| layer.ranks(colour, parity)[pack(columns >> parity as usize)] as usize;
            let rows = usable_rows(problem, colour, rows, Lines::first(problem.size()));
            place(&rows, [0; 3], cancel, &mut |columns| {
                let (even, odd) = (rank(columns, Parity::Even), rank(columns, Parity::Odd));
                if even < height && odd < width {
                    let cell = &mut white[even * width + odd];
                    match colour {
                        Colour::White => *cell += 1,
                        Colour::Black => {
                            sum += u128::from(*cell * layer.weight([even_rows, odd_rows, even, odd]))
                        }
                    }
                }
            });
            cancel.check()?;
        }
    }
    Ok(sum)
}

/// One colour's placements in one cell.
pub fn count_cell(problem: &Problem, layer: &Layer, colour: Colour, [x1, x2, x3, x4]: [usize; 4]) -> u64 {
    let rows = layer.even_rows()[x1].lines(colour) | layer.odd_rows()[x2].lines(colour);
    let columns =
        layer.columns(Parity::Even)[x3].lines(colour) | layer.columns(Parity::Odd)[x4].lines(colour);
    let mut count = 0;
    place(&usable_rows(problem, colour, rows, columns), [0; 3], &Cancel::new(), &mut |_| count += 1);
    count
}

fn usable_rows(problem: &Problem, colour: Colour, rows: Lines, columns: Lines) -> Vec<(usize, Lines)> {
    let n = problem.size();
    let mut rows: Vec<_> =
        rows.iter().map(|row| (row, problem.rows[row] & columns & colour.crossing(row, n))).collect();
    rows.sort_by_key(|&(row, _)| (row % 2, from_centre(row, n)));
    rows
}

/// Calls `visit` with the columns of each placement of one queen a row.
fn place(
    rows: &[(usize, Lines)],
    [columns, rising, falling]: [u64; 3],
    cancel: &Cancel,
    visit: &mut impl FnMut(u64),
) {
    let Some((&(row, usable), rest)) = rows.split_first() else { return visit(columns) };
    if rest.len() > 6 && cancel.is_cancelled() {
        return;
    }
    for column in (usable - Lines(columns | rising >> row | falling >> (32 - row))).iter() {
        let queen = 1 << column;
        place(rest, [columns | queen, rising | queen << row, falling | queen << (32 - row)], cancel, visit);
    }
}

/// Bits 0, 2, 4, ... 30 of `bits`, side by side.
fn pack(bits: u64) -> usize {
    let steps = [(1, 0x3333_3333), (2, 0x0f0f_0f0f), (4, 0x00ff_00ff), (8, 0xffff)];
    steps.iter().fold(bits & 0x5555_5555, |bits, (shift, keep)| (bits | bits >> shift) & keep) as usize
}
