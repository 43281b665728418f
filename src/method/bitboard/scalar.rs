//! Depth-first search on three shifted masks, one node at a time.

use super::rows::{OpenRow, OpenRows};
use crate::Cancel;

/// A subtree with this few rows ends within milliseconds, and its count fits 64 bits.
const SMALL_SUBTREE: usize = 12;

/// The columns of one row that the queens above attack, straight down and along each diagonal.
#[derive(Clone, Copy, Default)]
struct Attacks {
    columns: u32,
    left: u32,
    right: u32,
}

impl Attacks {
    /// Adds up `below` for each queen that fits in `row`.
    #[inline(always)]
    fn sum<T: Default + std::ops::AddAssign>(self, row: OpenRow, mut below: impl FnMut(Self) -> T) -> T {
        let left = self.left << row.gap;
        let right = self.right >> row.gap;
        let mut free = row.usable & !(self.columns | left | right);
        let mut sum = T::default();
        while free != 0 {
            let queen = free.isolate_lowest_one();
            free ^= queen;
            sum += below(Self { columns: self.columns | queen, left: left | queen, right: right | queen });
        }
        sum
    }
}

/// The number of solutions, or anything if cancelled.
pub fn count(rows: &OpenRows, cancel: &Cancel) -> u128 {
    count_large(&rows.0, Attacks::default(), cancel)
}

fn count_large(rows: &[OpenRow], attacks: Attacks, cancel: &Cancel) -> u128 {
    match rows {
        _ if rows.len() <= SMALL_SUBTREE => count_small(rows, attacks).into(),
        [row, rest @ ..] if !cancel.is_cancelled() => {
            attacks.sum(*row, |attacks| count_large(rest, attacks, cancel))
        }
        _ => 0,
    }
}

fn count_small(rows: &[OpenRow], attacks: Attacks) -> u64 {
    match rows {
        [] => 1,
        [last] => attacks.sum(*last, |_| 1),
        [row, next, rest @ ..] => {
            attacks.sum(*row, |attacks| attacks.sum(*next, |attacks| count_small(rest, attacks)))
        }
    }
}
