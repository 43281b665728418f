//! How a placement of the first quarter names its slots.

use crate::method::colour::quarter::Packed;
use std::ops::Range;

/// The most parts that the first quarter's rows are divided into, and the most rows in one.
pub const MOST_PARTS: usize = 3;
pub const LONGEST_PART: usize = 3;
pub const MOST_ROWS: usize = MOST_PARTS * LONGEST_PART;
/// The most packed columns.
pub const WIDEST: usize = 16;

/// Four 16-bit fields. Those of a probe are the slot of each part, times [`Code::SCALE`], and its base.
///
/// They are one number so that they take one load, as loads are what limits the sweep.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Code(u64);

impl Code {
    /// Slots are addressed in units of eight bytes, which an x86 address scales for free.
    pub const SCALE: usize = 8;

    pub fn new(fields: [usize; 4]) -> Self {
        Self(fields.iter().rev().fold(0, |code, &field| code << 16 | field as u64))
    }

    #[inline(always)]
    pub fn field(self, field: usize) -> usize {
        (self.0 >> (16 * field)) as u16 as usize
    }

    #[inline(always)]
    pub fn base(self) -> usize {
        self.field(MOST_PARTS)
    }

    #[inline(always)]
    pub fn with_base(self, base: usize) -> Self {
        Self(self.0 | (base as u64) << (16 * MOST_PARTS))
    }
}

/// A division of some rows into parts. A slot's number has the columns of its part as digits.
#[derive(Clone, Copy)]
pub struct Coding {
    pub rows: usize,
    pub parts: usize,
    pub width: usize,
}

impl Coding {
    /// The longer parts come first.
    pub fn rows_of(self, part: usize) -> Range<usize> {
        let start = |part: usize| part * (self.rows / self.parts) + part.min(self.rows % self.parts);
        start(part)..start(part + 1)
    }

    /// By column, what a queen in a row adds to a code.
    pub fn queens(self, row: usize) -> [Code; WIDEST] {
        let part =
            (0..self.parts).find(|&part| self.rows_of(part).contains(&row)).expect("it is one of the rows");
        let digit = self.width.pow((row - self.rows_of(part).start) as u32);
        std::array::from_fn(|column| Code(((Code::SCALE * digit * column) as u64) << (16 * part)))
    }

    pub fn columns(self) -> Packed {
        Packed((1 << self.width) - 1)
    }
}
