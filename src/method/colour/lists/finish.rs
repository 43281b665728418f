//! The last two rows: counting the ways to finish a list of placements, a slab at a step.

use super::counters::Counters;
use super::deal::words;
use super::tree::Node;
use crate::method::colour::job::Job;
use crate::method::colour::lattice::{Finish, Ways};
use crate::method::colour::planes::{Planes, slab_len};
use crate::method::colour::quarter::{Diagonals, Packed};
use crate::simd::{Simd, vectorised};

/// Slabs that are counted in one pass.
const DEPTH: usize = 4;
/// Endings that are counted side by side, and summed together.
const ABREAST: usize = 4;

/// For each square of a row, the placements of a slab that leave it free. It is long enough for a
/// load at any column of a [`Finish`] to need no check.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Squares([u8; 8 * 256 + 64]);

impl Squares {
    #[inline(always)]
    fn get<S: Simd>(&self, simd: S, column: u8) -> S::Vector {
        simd.load(&self.0[S::BYTES / Finish::SCALE * usize::from(column)..])
    }
}

/// An ending's two rows.
#[derive(Clone, Copy)]
struct Pair<'a> {
    upper: &'a [Squares; DEPTH],
    lower: &'a [Squares; DEPTH],
    distance: u16,
}

pub struct Finisher<S: Simd> {
    planes: Box<[Planes<S>; DEPTH]>,
    /// By row and slab.
    squares: Vec<[Squares; DEPTH]>,
}

impl<S: Simd> Finisher<S> {
    pub fn new(simd: S) -> Self {
        Self { planes: Box::new(std::array::from_fn(|_| Planes::new(simd))), squares: vec![] }
    }

    /// Counts a node's endings in some whole groups of placements.
    pub fn count(
        &mut self,
        simd: S,
        slabs: &[Diagonals],
        job: &Job,
        node: &Node,
        Ways { finishes, columns }: Ways,
        counters: &mut Counters,
    ) {
        debug_assert!(slabs.len().is_multiple_of(S::BYTES));
        if self.squares.len() < node.last_rows.len() {
            self.squares.resize(node.last_rows.len(), [Squares([0; _]); _]);
        }
        for slabs in slabs.chunks(DEPTH * slab_len::<S>()) {
            let depth = slabs.len().div_ceil(slab_len::<S>());
            vectorised!(simd, {
                for (planes, slab) in self.planes.iter_mut().zip(slabs.chunks(slab_len::<S>())) {
                    planes.slice(simd, slab, job.n);
                }
                match depth {
                    1 => self.find_free_squares::<1>(simd, job, &node.last_rows, columns),
                    2 => self.find_free_squares::<2>(simd, job, &node.last_rows, columns),
                    3 => self.find_free_squares::<3>(simd, job, &node.last_rows, columns),
                    _ => self.find_free_squares::<DEPTH>(simd, job, &node.last_rows, columns),
                }
            });
            let is_by_word = counters.is_by_word();
            for (group, endings) in node.endings.chunks(ABREAST).enumerate() {
                let pair = |place: usize| {
                    let ending = endings[place.min(endings.len() - 1)];
                    Pair {
                        upper: &self.squares[ending.rows[0]],
                        lower: &self.squares[ending.rows[1]],
                        distance: ending.distance,
                    }
                };
                let count = Self::COUNTS[usize::from(is_by_word)][endings.len() - 1][depth - 1];
                count(
                    simd,
                    &std::array::from_fn(pair),
                    finishes,
                    counters.stride(),
                    counters.of_row_set(node.first_ending + group * ABREAST),
                );
            }
        }
    }

    #[inline(always)]
    fn find_free_squares<const SLABS: usize>(
        &mut self,
        simd: S,
        job: &Job,
        last_rows: &[usize],
        columns: Packed,
    ) {
        let planes = &*self.planes;
        for (squares, &row) in self.squares.iter_mut().zip(last_rows) {
            let row = &job.second_rows[row];
            for column in columns.iter() {
                let free: [_; SLABS] = std::array::from_fn(|slab| planes[slab].sparing(simd, row, column));
                for (free, squares) in free.into_iter().zip(&mut *squares) {
                    simd.store(free, &mut squares.0[column * S::BYTES..]);
                }
            }
        }
    }

    /// By whether the counters are by word, and by one less than the endings and the slabs.
    const COUNTS: [[[Count<S>; DEPTH]; ABREAST]; 2] = [by_endings::<S, false>(), by_endings::<S, true>()];
}

type Count<S> = fn(S, &[Pair; ABREAST], &[Finish], usize, &mut [u16]);

const fn by_endings<S: Simd, const BY_WORD: bool>() -> [[Count<S>; DEPTH]; ABREAST] {
    [
        by_slabs::<S, BY_WORD, 1>(),
        by_slabs::<S, BY_WORD, 2>(),
        by_slabs::<S, BY_WORD, 3>(),
        by_slabs::<S, BY_WORD, 4>(),
    ]
}

const fn by_slabs<S: Simd, const BY_WORD: bool, const ENDINGS: usize>() -> [Count<S>; DEPTH] {
    [
        count::<S, BY_WORD, ENDINGS, 1>,
        count::<S, BY_WORD, ENDINGS, 2>,
        count::<S, BY_WORD, ENDINGS, 3>,
        count::<S, BY_WORD, ENDINGS, 4>,
    ]
}

/// ```text
/// for (target, [a, b]) in finishes:
///     for (row_set, [upper, lower]) in endings, unless the two queens would share a diagonal:
///         for slab in slabs:
///             counters[target][row_set] += popcount(free[upper][a] & free[lower][b])
///                                        + popcount(free[upper][b] & free[lower][a])
/// ```
fn count<S: Simd, const BY_WORD: bool, const ENDINGS: usize, const SLABS: usize>(
    simd: S,
    pairs: &[Pair; ABREAST],
    finishes: &[Finish],
    stride: usize,
    counters: &mut [u16],
) {
    const { assert!(2 * S::COUNTED_BITS * SLABS <= u8::MAX as usize) };
    vectorised!(simd, {
        // Copies, which the compiler can keep in registers.
        let pairs = *pairs;
        let counters = &mut *counters;
        let mut sound = [[u16::MAX; 8]; Packed::CAPACITY];
        for ending in 0..ENDINGS {
            sound[usize::from(pairs[ending].distance) % Packed::CAPACITY][ending] = 0;
        }
        for &Finish { target, columns: [a, b], distance } in finishes {
            let start = target as usize * stride;
            debug_assert!(a < b);
            let mut bytes = [simd.zero(); ABREAST];
            for (bytes, pair) in bytes[..ENDINGS].iter_mut().zip(&pairs) {
                for slab in 0..SLABS {
                    let upper = &pair.upper[slab];
                    let lower = &pair.lower[slab];
                    let straight = simd.popcount_u8(simd.and(upper.get(simd, a), lower.get(simd, b)));
                    let crossed = simd.popcount_u8(simd.and(upper.get(simd, b), lower.get(simd, a)));
                    *bytes = simd.add_u8(*bytes, simd.add_u8(straight, crossed));
                }
            }
            let sound = &sound[usize::from(distance) % Packed::CAPACITY];
            if BY_WORD {
                let counters = &mut counters[start..][..ENDINGS * words::<S>()];
                for (ending, counter) in counters.chunks_exact_mut(words::<S>()).enumerate() {
                    let hits = simd.and(simd.pair_sums_u8(bytes[ending]), simd.load(&[sound[ending]; 32]));
                    simd.store(simd.saturating_add_u16(simd.load(counter), hits), counter);
                }
            } else {
                let counters: &mut [u16; 8] =
                    counters[start..].first_chunk_mut().expect("counters are padded");
                let hits = simd.sums_u8(bytes);
                let mut sums = *counters;
                for ending in 0..8 {
                    sums[ending] = sums[ending].saturating_add(hits[ending] & sound[ending]);
                }
                *counters = sums;
            }
        }
    });
}
