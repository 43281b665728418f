//! Looking ahead: dropping the placements that leave a later row no free square.

use super::course::Course;
use super::filter::{Level, STRIDE, append};
use crate::Error;
use crate::method::colour::job::Job;
use crate::method::colour::planes::{Planes, lanes_of_flags, slab_len};
use crate::method::colour::quarter::{Diagonals, Packed, Row};
use crate::simd::{Simd, vectorised};

/// Looking ahead costs about as much as going on with one placement in this many.
const PRICE: usize = 4;
/// With fewer rows to look at, too few placements die.
const FEWEST_ROWS: usize = 3;
/// One list in this many is pruned in any case, to see whether it pays.
const TRIAL: usize = 16;

/// How well pruning has paid in the lists of one level.
#[derive(Clone, Default)]
pub struct Tally {
    seen: usize,
    kept: usize,
}

pub struct Pruner<S: Simd> {
    /// By size and set, the columns that may follow it. Empty unless the job looks ahead.
    onward: Vec<Vec<Packed>>,
    planes: Box<Planes<S>>,
}

impl<S: Simd> Pruner<S> {
    pub fn new(simd: S) -> Self {
        Self { onward: vec![], planes: Box::new(Planes::new(simd)) }
    }

    /// Turns to a band with this many targets.
    pub fn aim(&mut self, course: &Course, reach: usize) {
        self.onward = if course.tuning.looks_ahead { course.job.lattice.onward(reach) } else { vec![] };
    }

    /// Prunes the open list, which is that of a set, by the rows that it is sure to need, if that pays.
    #[inline(always)]
    pub fn thin(
        &mut self,
        simd: S,
        job: &Job,
        level: &mut Level,
        rows: Packed,
        [size, set]: [usize; 2],
        tally: &mut Tally,
    ) -> Result<(), Error> {
        let pays = set.is_multiple_of(TRIAL) || (tally.seen - tally.kept) * PRICE > tally.seen;
        if let Some(onward) = self.onward.get(size).filter(|_| pays && rows.len() >= FEWEST_ROWS) {
            let rows = rows.iter().map(|row| &job.second_rows[row]);
            tally.seen += level.open_len();
            level.thin(S::BYTES, |slabs| {
                vectorised!(simd, prune(simd, &mut self.planes, slabs, job.n, rows, onward[set]))
            })?;
            tally.kept += level.open_len();
        }
        Ok(())
    }
}

/// Moves to the front the placements that leave each of `rows` a square in `columns`, and returns how many.
///
/// ```text
/// for placement in slabs:
///     if all(any(placement & row.diagonals(column) == 0 for column in columns) for row in rows): push(placement)
/// ```
#[inline(always)]
fn prune<'a, S: Simd>(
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
