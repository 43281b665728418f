//! The same search as `scalar`, a vector of nodes at a time, so that no branch depends on one node.

use super::rows::{OpenRow, OpenRows};
use crate::Cancel;
use crate::simd::{Compress, Word, vectorised};

/// With fewer rows the tree is too small to fill vectors.
pub const FEWEST_ROWS: usize = 7;

/// Nodes expanded in one pass. In narrow elements they and their children stay in the L1 cache.
const PASS: usize = 1024;
const MOST_LANES: usize = 32;
const CAPACITY: usize = 2 * PASS + MOST_LANES;

/// A stack of nodes of one row, each with a queen still to try.
#[derive(Clone)]
#[repr(C, align(64))]
struct Level<W> {
    /// The attacked columns, straight and along each diagonal, then the columns left to try.
    masks: [[W; CAPACITY]; 4],
    len: usize,
}

/// The open nodes of a search, by row.
#[derive(Default)]
pub struct Frontier<W> {
    levels: Vec<Level<W>>,
}

impl<W: Word> Frontier<W> {
    /// The number of solutions, or anything if cancelled. Every mask must fit a `W`.
    pub fn count<S: Compress>(&mut self, simd: S, rows: &OpenRows, cancel: &Cancel) -> u128 {
        let all_columns = rows.columns();
        let rows = &rows.0;
        if self.levels.len() < rows.len() {
            self.levels.resize(rows.len(), Level { masks: [[W::zeroed(); CAPACITY]; 4], len: 0 });
        }
        self.levels.iter_mut().for_each(|level| level.len = 0);
        let root = &mut self.levels[0];
        for (masks, word) in root.masks.iter_mut().zip([0, 0, 0, rows[0].usable]) {
            simd.store(simd.splat::<W>(word), masks);
        }
        root.len = usize::from(rows[0].usable != 0);

        // Levels above `top` are empty. Below it, only full passes are worth making.
        let mut top = 0;
        let mut depth = 0;
        let mut count = 0;
        let last = rows.len() - 1;
        while top < last && !cancel.is_cancelled() {
            let [parents, children] = &mut self.levels[depth..depth + 2] else { unreachable!() };
            if children.len >= PASS {
                depth += 1;
            } else if parents.len >= PASS || (depth == top && parents.len > 0) {
                let expand = match last - depth {
                    1 => expand::<S, W, 1, false>,
                    2 => expand::<S, W, 2, true>,
                    3 => expand::<S, W, 3, true>,
                    4 => expand::<S, W, 4, true>,
                    5 => expand::<S, W, 5, true>,
                    6 => expand::<S, W, 6, true>,
                    7 | 8 => expand::<S, W, 3, false>,
                    _ => expand::<S, W, 1, false>,
                };
                expand(simd, parents, children, &rows[depth + 1..], all_columns);
                if depth + 1 == last {
                    // One column is left for the last row, so each live node there is one solution.
                    count += std::mem::take(&mut children.len) as u128;
                }
            } else if depth == top {
                (top, depth) = (top + 1, depth + 1);
            } else {
                depth -= 1;
            }
        }
        count
    }
}

/// Tries one queen in each of the top nodes of `parents`, and keeps the nodes that can go on.
///
/// Tests cost less than stores, so a child must have a free square in each of the next `AHEAD` rows.
/// If those are the `LAST`, its queen must take any empty column that the later ones cannot.
fn expand<S: Compress, W: Word, const AHEAD: usize, const LAST: bool>(
    simd: S,
    parents: &mut Level<W>,
    children: &mut Level<W>,
    rows_below: &[OpenRow],
    all_columns: u32,
) {
    vectorised!(simd, {
        // Copies, which the compiler can keep out of the loop.
        let ahead: [OpenRow; AHEAD] = std::array::from_fn(|row| rows_below[row]);
        // Loads that begin on a vector's boundary cost less.
        let start = parents.len.saturating_sub(PASS).next_multiple_of(S::BYTES / size_of::<W>());
        let end = parents.len;
        // Elements past the end get nothing to try and every column taken, so they vanish.
        simd.store(simd.splat::<W>(!0), &mut parents.masks[0][end..]);
        simd.store(simd.zero(), &mut parents.masks[3][end..]);
        let mut kept = start;
        let mut born = children.len;
        // They are written a step late, when the long chain that makes them is done.
        let mut newborn = [simd.zero(); 4];
        for at in (start..end).step_by(S::BYTES / size_of::<W>()) {
            // The remainders change nothing, and spare the bounds checks.
            let at = at % (2 * PASS);
            let keep_at = kept % (2 * PASS);
            let bear_at = born % (2 * PASS);
            let [columns, left, right, free] = &parents.masks;
            let columns = simd.load(&columns[at..]);
            let left = simd.load(&left[at..]);
            let right = simd.load(&right[at..]);
            let free = simd.load(&free[at..]);
            let queen = simd.and(free, simd.subtract::<W>(simd.zero(), free));
            kept += push(simd, [columns, left, right, simd.xor(free, queen)], parents, keep_at);
            let attacks = [simd.or(columns, queen), simd.or(left, queen), simd.or(right, queen)];
            born += push(simd, newborn, children, bear_at);
            newborn = child::<S, W, LAST>(simd, attacks, &ahead, all_columns);
        }
        born += push(simd, newborn, children, born);
        (parents.len, children.len) = (kept, born);
    });
}

/// The nodes of the next row, with nothing to try where the rows ahead show a dead end.
#[inline(always)]
fn child<S: Compress, W: Word, const LAST: bool>(
    simd: S,
    [columns, mut left, mut right]: [S::Vector; 3],
    ahead: &[OpenRow],
    all_columns: u32,
) -> [S::Vector; 4] {
    let mut child = [columns; 4];
    let mut covered = columns;
    // Zero if any of the later rows has no free square.
    let mut least = simd.splat::<W>(!0);
    for (index, row) in ahead.iter().enumerate() {
        (left, right) = (simd.shift_left::<W>(left, row.gap), simd.shift_right::<W>(right, row.gap));
        let free = simd.and_not(simd.splat::<W>(row.usable), simd.or(simd.or(columns, left), right));
        if index == 0 {
            child = [columns, left, right, free];
        } else {
            least = simd.min::<W>(least, free);
            covered = simd.or(covered, free);
        }
    }
    child[3] = simd.keep_where_nonzero::<W>(child[3], least);
    if LAST {
        let stranded = simd.and_not(simd.splat::<W>(all_columns), covered);
        let beyond_one = simd.and(stranded, simd.subtract::<W>(stranded, simd.splat::<W>(1)));
        let free = simd.and_not(child[3], simd.keep_where_nonzero::<W>(covered, stranded));
        child[3] = simd.xor(free, simd.keep_where_nonzero::<W>(free, beyond_one));
    }
    child
}

/// Writes the nodes that have a column to try, and returns how many.
#[inline(always)]
fn push<S: Compress, W: Word>(simd: S, nodes: [S::Vector; 4], level: &mut Level<W>, at: usize) -> usize {
    let (live, count) = simd.nonzero::<W>(nodes[3]);
    for (vector, masks) in nodes.into_iter().zip(&mut level.masks) {
        simd.store_chosen(vector, live, &mut masks[at..]);
    }
    count
}
