//! The sweep's tables of bytes, and their product.

use super::lanes::{Label, QUADS};
use crate::Error;
use crate::method::colour::aligned::Aligned;
use crate::simd::Simd;

/// A count that reaches this stays there, and is counted again by other means.
pub const SATURATED: u8 = u8::MAX;

/// For each target and each set of rows, a *line* with a count for each base. The targets and the bases
/// are padded with zeros to whole vectors.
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
        self.spare = targets.next_multiple_of(S::BYTES) * self.stride;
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

    /// Adds the hits of a slab, which are by base and quad, for the bases from `first` on.
    ///
    /// ```text
    /// for (quad, label) in labels: for base in bases: counts[label][first + base] += hits[base][quad]
    /// ```
    #[inline(always)]
    pub fn fold<S: Simd>(
        &mut self,
        simd: S,
        hits: &[[[u8; 16]; QUADS / 16]],
        first: usize,
        labels: &[Label],
    ) {
        debug_assert!(hits.len().is_multiple_of(S::BYTES) && first + hits.len() <= self.width);
        let Self { targets, stride, width, spare, .. } = *self;
        for (piece, labels) in (0..QUADS / 16).zip(labels.chunks(16)) {
            if usize::from(labels[0].target) >= targets {
                break;
            }
            let mut starts = [spare; 16];
            for (start, &Label { target, row_set }) in starts.iter_mut().zip(labels) {
                let own = usize::from(target) * stride + usize::from(row_set) * width;
                *start = if usize::from(target) < targets { own } else { spare };
            }
            for (tile, hits) in hits.chunks_exact(S::BYTES).enumerate() {
                let counts = &mut self.counts[first + tile * S::BYTES..];
                let last_start = counts.len().checked_sub(S::BYTES).expect("the tile is in the table");
                for (&start, &more) in starts.iter().zip(&transposed(
                    simd,
                    #[inline(always)]
                    |base| hits[base][piece],
                )) {
                    assert!(start <= last_start);
                    simd.store(
                        simd.saturating_add_u8(simd.load(&counts[start..]), more),
                        &mut counts[start..],
                    );
                }
            }
        }
    }
}

/// Turns a vector's worth of lines of 16 bytes into 16 vectors.
#[inline(always)]
pub fn transposed<S: Simd>(simd: S, line: impl Fn(usize) -> [u8; 16]) -> [S::Vector; 16] {
    let mut vectors = [simd.zero(); 16];
    for (first, vector) in vectors.iter_mut().enumerate() {
        let mut pieces = [[0; 16]; 4];
        for (index, piece) in pieces[..S::BYTES / 16].iter_mut().enumerate() {
            *piece = line(first + 16 * index);
        }
        *vector = simd.join_pieces(pieces);
    }
    simd.transpose_u8(vectors)
}
