//! Quarters: the squares where some rows of one parity cross the columns of one parity.

use crate::board::Lines;
use std::ops::{BitAnd, BitOr, Sub};

/// A set of one colour's diagonals: the falling ones in bits `0..n`, the rising ones in `n..2n`.
///
/// They are numbered modulo n. That is exact for queens within any n rows and n columns, wherever those lie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Diagonals(pub u64);

impl Diagonals {
    pub const NONE: Self = Self(0);
    /// Pads lists: every queen attacks it.
    pub const ALL: Self = Self(!0);
}

impl BitOr for Diagonals {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Lines of one parity, packed: bit `j` is the `j`th of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Packed(pub u32);

impl Packed {
    pub const CAPACITY: usize = 32;

    pub fn only(line: usize) -> Self {
        Self(1 << line)
    }

    #[inline(always)]
    pub fn contains(self, line: usize) -> bool {
        self.0 >> line & 1 == 1
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The members in rising order.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        Lines(self.0.into()).iter()
    }
}

/// Lines `2j` and `2j + 1` both become bit `j`.
impl From<Lines> for Packed {
    fn from(lines: Lines) -> Self {
        Self(lines.iter().fold(0, |packed, line| packed | 1 << (line / 2)))
    }
}

impl BitOr for Packed {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Packed {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Packed {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// The squares of one colour in one row.
#[derive(Clone, Copy, PartialEq)]
pub struct Row {
    pub line: i32,
    pub usable: Packed,
    /// By packed column, the numbers of the square's two diagonals.
    bits: [[u8; 2]; Packed::CAPACITY],
    diagonals: [Diagonals; Packed::CAPACITY],
    /// The size of the board, and the numbers of the diagonals through packed column 0.
    n: u32,
    first: [u8; 2],
}

impl Row {
    /// Stands for the diagonals of a square that is not usable.
    pub const NO_DIAGONAL: u8 = 64;

    /// Packed column `j` of this row is column `first_column + 2 j` of the board.
    pub fn new(n: usize, line: i32, first_column: i32, usable: Packed) -> Self {
        let start = |twice: i32| twice.div_euclid(2).rem_euclid(n as i32) as u8;
        let next = |number: u8| if usize::from(number) + 1 == n { 0 } else { number + 1 };
        let mut numbers = [start(first_column - line), start(first_column + line)];
        let first = numbers;
        let bits: [_; Packed::CAPACITY] = std::array::from_fn(|_| {
            let [falling, rising] = numbers;
            numbers = numbers.map(next);
            [falling, n as u8 + rising]
        });
        let diagonals = bits.map(|[falling, rising]| Diagonals(1 << falling | 1 << rising));
        let bits =
            std::array::from_fn(
                |column| if usable.contains(column) { bits[column] } else { [Self::NO_DIAGONAL; 2] },
            );
        Self { line, usable, bits, diagonals, n: n as u32, first }
    }

    /// The usable squares that some queens do not attack. It is good for the first n packed columns.
    #[inline(always)]
    pub fn spared_by(&self, Diagonals(queens): Diagonals) -> Packed {
        let along = |diagonals: u64, first: u8| {
            let diagonals = diagonals & ((1 << self.n) - 1);
            Packed(((diagonals | diagonals << self.n) >> first) as u32)
        };
        self.usable - along(queens, self.first[0]) - along(queens >> self.n, self.first[1])
    }

    /// The bits of a square's two diagonals.
    #[inline(always)]
    pub fn diagonal_bits(&self, column: usize) -> [u8; 2] {
        self.bits[column % Packed::CAPACITY]
    }

    #[inline(always)]
    pub fn diagonals(&self, column: usize) -> Diagonals {
        self.diagonals[column % Packed::CAPACITY]
    }
}
