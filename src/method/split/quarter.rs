//! Quarters: the squares where some rows of one parity cross the columns of one parity.

use super::side::{Colour, Packed, from_centre};
use crate::board::{Lines, Problem};
use std::ops::{BitOr, Sub};

/// A set of one colour's diagonals: the falling ones in bits `0..n`, the rising ones in `n..2n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Diagonals(pub u64);

impl Diagonals {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(!0);

    #[inline(always)]
    pub fn spares(self, other: Self) -> bool {
        self.0 & other.0 == 0
    }
}

impl BitOr for Diagonals {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Diagonals {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// Queens in a quarter that do not attack each other.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub columns: Packed,
    pub diagonals: Diagonals,
    /// A sum over the queens of their packed column times their row's `code_step`.
    pub code: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Row {
    pub usable: Packed,
    /// The diagonals through packed column 0. Those of column `j` are `j` bits higher.
    pub falling: u32,
    pub rising: u32,
    pub code_step: u64,
}

impl Row {
    #[inline(always)]
    pub fn diagonals(&self, column: usize) -> Diagonals {
        Diagonals((1 << self.falling | 1 << self.rising) << column)
    }

    /// Each way to add a queen in this row.
    #[inline(always)]
    pub fn extend(self, placed: Placement) -> impl Iterator<Item = Placement> {
        let attacked = (placed.diagonals.0 >> self.falling | placed.diagonals.0 >> self.rising) as u32;
        Lines((self.usable.0 & !(placed.columns.0 | attacked)).into()).iter().map(move |column| Placement {
            columns: Packed(placed.columns.0 | 1 << column),
            diagonals: placed.diagonals | self.diagonals(column),
            code: placed.code + column as u64 * self.code_step,
        })
    }

    /// The chance that queens drawn from the two rows, in different columns, share no diagonal.
    fn harmony(&self, other: &Self) -> f64 {
        let (a, b) = (u64::from(self.usable.0), u64::from(other.usable.0));
        let clashes =
            (a << self.falling & b << other.falling | a << self.rising & b << other.rising).count_ones();
        let pairs = a.count_ones() * b.count_ones() - (a & b).count_ones();
        1.0 - f64::from(clashes) / f64::from(pairs.max(1))
    }
}

#[derive(Clone)]
pub struct Quarter {
    /// The rows that have a choice, from the centre outwards.
    pub rows: Vec<Row>,
    /// The columns of the given queens. In a reduced problem they attack no usable square.
    pub given: Packed,
}

impl Quarter {
    /// `problem` must be reduced, and `rows` of one parity.
    pub fn new(problem: &Problem, colour: Colour, rows: Lines) -> Self {
        let n = problem.size();
        let mut order: Vec<usize> = rows.iter().collect();
        order.sort_by_key(|&row| from_centre(row, n));
        let mut quarter = Self { rows: Vec::with_capacity(order.len()), given: Packed(0) };
        for row in order {
            let usable = Packed::from(problem.rows[row] & colour.crossing(row, n));
            if problem.rows[row].len() == 1 {
                quarter.given.0 |= usable.0;
            } else {
                let first_column = (row + colour as usize) % 2;
                let (falling, rising) = ((first_column + n - 1 - row) / 2, n + (first_column + row) / 2);
                quarter.rows.push(Row {
                    usable,
                    falling: falling as u32,
                    rising: rising as u32,
                    code_step: 0,
                });
            }
        }
        quarter
    }

    /// The given queens, with some diagonals already taken.
    pub fn start(&self, taken: Diagonals) -> Placement {
        Placement { columns: self.given, diagonals: taken, code: 0 }
    }

    /// The number of columns that the rows may use.
    pub fn width(&self) -> usize {
        self.rows.iter().fold(0, |all, row| all | row.usable.0).count_ones() as usize
    }

    /// Estimates the number of placements, as if rows met only in pairs.
    pub fn expected_placements(&self) -> f64 {
        let width = self.width().max(1) as f64;
        let choices = |(depth, row): (usize, &Row)| {
            let harmony: f64 = self.rows[..depth].iter().map(|earlier| row.harmony(earlier)).product();
            f64::from(row.usable.0.count_ones()) * (1.0 - depth as f64 / width).max(0.0) * harmony
        };
        self.rows.iter().enumerate().map(choices).product()
    }
}

/// Calls `visit` with each way to add one queen in each of `rows`.
pub fn place(rows: &[Row], placed: Placement, visit: &mut impl FnMut(Placement)) {
    match rows {
        [] => visit(placed),
        [last] => last.extend(placed).for_each(visit),
        [row, last] => row.extend(placed).for_each(|placed| last.extend(placed).for_each(&mut *visit)),
        [row, rest @ ..] => row.extend(placed).for_each(|placed| place(rest, placed, visit)),
    }
}
