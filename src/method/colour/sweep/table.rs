//! The sweep's tables of bytes, and the transposition that fills them.

use super::dense::{Hits, TILE};
use super::lanes::Label;
use crate::Error;
use crate::method::colour::aligned::Aligned;
use crate::simd::{Simd, unrolled};

/// A count that reaches this stays there, and is counted again by other means.
pub const SATURATED: u8 = u8::MAX;

/// For each target and each set of rows, a *line* with a count for each base. The bases are padded with zeros
/// to whole vectors.
#[derive(Default)]
pub struct Table {
    /// After the last target comes one more line, which takes what is not wanted.
    counts: Aligned<u8>,
    spare: usize,
    pub targets: usize,
    pub width: usize,
    /// From one target to the next: an odd number of cache lines, so that they spread over the cache.
    pub stride: usize,
    /// Whether any count is, once the table is closed.
    pub is_saturated: bool,
}

impl Table {
    pub fn reset<S: Simd>(&mut self, row_sets: usize, targets: usize, bases: usize) -> Result<(), Error> {
        self.targets = targets;
        self.width = bases.next_multiple_of(S::BYTES);
        self.stride = ((row_sets * self.width).div_ceil(64) | 1) * 64;
        self.spare = targets * self.stride;
        self.counts.reset(self.spare + self.stride)
    }

    #[inline(always)]
    pub fn close(&mut self) {
        let most = self.counts[..self.targets * self.stride].iter().fold(0, |most, &count| count.max(most));
        self.is_saturated = most == SATURATED;
    }

    /// The counts from the first line of a set of rows on.
    #[inline(always)]
    pub fn of_row_set(&self, row_set: usize) -> &[u8] {
        &self.counts[row_set * self.width..]
    }

    /// The counts from base `first` on, and where its lines start in them.
    #[inline(always)]
    pub fn lines(&mut self, first: usize) -> (&mut [u8], Starts) {
        let [targets, stride, width, spare] =
            [self.targets, self.stride, self.width, self.spare].map(|number| number as u32);
        (&mut self.counts[first..], Starts { targets, stride, width, spare })
    }
}

/// Where each label's line starts. The targets that a table lacks share its spare line.
#[derive(Clone, Copy)]
pub struct Starts {
    targets: u32,
    stride: u32,
    width: u32,
    spare: u32,
}

impl Starts {
    #[inline(always)]
    pub fn of(self, label: Label) -> u32 {
        let [target, row_set] = [label.target, label.row_set].map(u32::from);
        let own = target.wrapping_mul(self.stride).wrapping_add(row_set * self.width);
        std::hint::select_unpredictable(target < self.targets, own, self.spare)
    }
}

/// Adds the hits of a tile's first `bases` to the lines of a slab's quads. The counts begin with the tile's.
///
/// ```text
/// for (quad, line) in lines: for base in 0..bases: counts[line + base] += hits[base][quad]
/// ```
#[inline(always)]
pub fn fold<S: Simd>(simd: S, hits: &[Hits; TILE], bases: usize, lines: &[[u32; 16]], counts: &mut [u8]) {
    let furthest = lines.as_flattened().iter().fold(0, |furthest, &start| start.max(furthest)) as usize;
    for first in (0..TILE.min(bases)).step_by(S::BYTES) {
        let counts = &mut counts[first..];
        let last_start = counts.len().checked_sub(S::BYTES).expect("the tile is in the table");
        assert!(furthest <= last_start);
        for (sixteen, starts) in lines.iter().enumerate() {
            let hits = &hits[first..][..S::BYTES];
            transpose(
                simd,
                #[inline(always)]
                |base| hits[base].piece::<S>(sixteen),
                #[inline(always)]
                |line, more| {
                    // The minimum changes nothing, and spares a branch that would spill the transposition.
                    let start = last_start.min(starts[line] as usize);
                    simd.store(
                        simd.saturating_add_u8(simd.load(&counts[start..]), more),
                        &mut counts[start..],
                    );
                },
            );
        }
    }
}

/// Turns a vector's worth of lines of 16 bytes into 16 vectors, and gives each to `take` with its number.
///
/// After the first round the halves go apart, and eight vectors fit the registers.
#[inline(always)]
pub fn transpose<S: Simd>(simd: S, line: impl Fn(usize) -> [u8; 16], mut take: impl FnMut(usize, S::Vector)) {
    let mut halves = [[simd.zero(); 8]; 2];
    unrolled!(first in [0, 1, 2, 3, 4, 5, 6, 7] {
        [halves[0][first], halves[1][first]] =
            simd.interleave_u8(gather(simd, &line, 2 * first), gather(simd, &line, 2 * first + 1));
    });
    for (half, &vectors) in halves.iter().enumerate() {
        for (index, &vector) in simd.transpose_u16(vectors).iter().enumerate() {
            take(8 * half + index, vector);
        }
    }
}

/// Every sixteenth line from `first` on.
#[inline(always)]
fn gather<S: Simd>(simd: S, line: &impl Fn(usize) -> [u8; 16], first: usize) -> S::Vector {
    let mut pieces = [[0; 16]; 4];
    for (index, piece) in pieces[..S::BYTES / 16].iter_mut().enumerate() {
        *piece = line(first + 16 * index);
    }
    simd.join_pieces(pieces)
}
