//! Sets of rows or columns.

use std::ops::{BitAnd, BitOr, Sub};

/// A set of lines of a board up to 64 wide: bit `i` is line `i`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lines(pub u64);

impl Lines {
    pub const NONE: Self = Self(0);

    /// Lines `0..n`.
    pub fn first(n: usize) -> Self {
        Self(u64::MAX.unbounded_shr(64 - n as u32))
    }

    pub fn only(line: usize) -> Self {
        Self(1 << line)
    }

    pub fn contains(self, line: usize) -> bool {
        self.0 >> line & 1 == 1
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The only member, if there is exactly one.
    pub fn single(self) -> Option<usize> {
        self.0.is_power_of_two().then(|| self.0.trailing_zeros() as usize)
    }

    /// What queens at these places of one line attack in a parallel line at this distance.
    pub fn attacked_at(self, distance: usize) -> Self {
        Self(self.0 | self.0 << distance | self.0 >> distance)
    }

    /// Turned end for end on a board of this size.
    pub fn mirrored(self, n: usize) -> Self {
        Self(self.0.reverse_bits().unbounded_shr(64 - n as u32))
    }

    /// The members in rising order.
    #[inline(always)]
    pub fn iter(mut self) -> impl Iterator<Item = usize> + Clone {
        std::iter::from_fn(move || self.pop())
    }

    /// Removes the lowest member.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        (self.0 != 0).then(|| {
            let line = self.0.trailing_zeros();
            self.0 &= self.0 - 1;
            line as usize
        })
    }
}

impl FromIterator<usize> for Lines {
    fn from_iter<I: IntoIterator<Item = usize>>(lines: I) -> Self {
        lines.into_iter().map(Self::only).fold(Self::NONE, BitOr::bitor)
    }
}

impl BitOr for Lines {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Lines {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Lines {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
