//! Looking ahead: dropping the placements that leave a later row no free square.

use super::filter::{STRIDE, append};
use crate::method::colour::planes::{Planes, lanes_of_flags, slab_len};
use crate::method::colour::quarter::{Diagonals, Packed, Row};
use crate::simd::Simd;

/// Looking ahead costs about as much as going on with one placement in this many.
const PRICE: usize = 4;
/// With fewer rows to look at, too few placements die.
pub const FEWEST_ROWS: usize = 3;
/// One list in this many is pruned in any case, to see whether it pays.
const TRIAL: usize = 16;

/// How well pruning has paid in the lists of one level.
#[derive(Default)]
pub struct Tally {
    pub seen: usize,
    pub kept: usize,
}

impl Tally {
    pub fn should_prune(&self, list: usize) -> bool {
        list.is_multiple_of(TRIAL) || (self.seen - self.kept) * PRICE > self.seen
    }
}

/// Moves to the front the placements that leave each of `rows` a square in `columns`, and returns how many.
///
/// ```text
/// for placement in slabs:
///     if all(any(placement & row.diagonals(column) == 0 for column in columns) for row in rows): push(placement)
/// ```
#[inline(always)]
pub fn prune<'a, S: Simd>(
    simd: S,
    planes: &mut Planes<S>,
    slabs: &mut [Diagonals],
    n: usize,
    rows: impl Iterator<Item = &'a Row> + Clone,
    columns: Packed,
) -> usize {
    debug_assert!(slabs.len().is_multiple_of(S::BYTES) && rows.clone().count() > 0);
    let elements = S::BYTES / size_of::<Diagonals>();
    let mut kept = 0;
    let mut listed = [0; Packed::CAPACITY];
    listed.iter_mut().zip(columns.iter()).for_each(|(place, column)| *place = column as u8);
    // They go four at a time, and a column may well be taken twice.
    listed[columns.len()..].fill(columns.0.trailing_zeros() as u8);
    let columns = &listed.as_chunks::<4>().0[..columns.len().div_ceil(4)];
    for start in (0..slabs.len()).step_by(slab_len::<S>()) {
        let len = slab_len::<S>().min(slabs.len() - start);
        planes.slice(simd, &slabs[start..][..len], n);
        let all = simd.load(&[u8::MAX; 64]);
        let mut dead = simd.zero();
        for row in rows.clone() {
            let mut spared = simd.zero();
            for columns in columns {
                for &column in columns {
                    spared = simd.or(spared, planes.sparing(simd, row, column.into()));
                }
            }
            dead = simd.or(dead, simd.and_not(all, spared));
        }
        let dead = simd.interleave_u8(dead, dead);
        for group in 0..len / S::BYTES {
            let group_start = start + group * S::BYTES;
            let dead =
                [simd.shift_right_u64(dead[0], group as u32), simd.shift_right_u64(dead[1], group as u32)];
            for stretch in (0..S::BYTES).step_by(STRIDE) {
                let mut parts = [(simd.zero(), 0); STRIDE / 2];
                for (part, (placements, alive)) in parts.iter_mut().enumerate().take(STRIDE / elements) {
                    let vector = stretch / elements + part;
                    let (half, bit) = lanes_of_flags(vector);
                    *placements = simd.load(&slabs[group_start + vector * elements..]);
                    *alive = simd.disjoint_u64(dead[half], simd.load(&[bit; 8]));
                }
                debug_assert!(kept <= group_start + stretch);
                kept += append(simd, &parts, &mut slabs[kept..]);
            }
        }
    }
    kept
}
