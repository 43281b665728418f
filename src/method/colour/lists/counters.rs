//! The counters of a band of bases, and their way into the bases' rows of a table.

use super::deal::words;
use crate::Error;
use crate::method::colour::aligned::Aligned;
use crate::method::colour::planes::byte_of;
use crate::simd::Simd;

/// Words after the last counter. Single words are added to eight at a time.
const PADDING: usize = 8;

/// Saturating counters by target and set of rows.
///
/// One base has a single word in each. Several have a vector of words, in which those of a slab are kept apart.
#[derive(Default)]
pub struct Counters {
    words: Aligned<u16>,
    bases: usize,
    targets: usize,
    /// Each target has one more counter than there are sets of rows, which stays zero.
    per_target: usize,
    /// The words in a counter.
    width: usize,
}

impl Counters {
    /// Place `i` of a slab belongs to base `i % bases`.
    pub fn reset<S: Simd>(&mut self, bases: usize, targets: usize, row_sets: usize) -> Result<(), Error> {
        self.bases = bases;
        self.targets = targets;
        self.per_target = row_sets + 1;
        self.width = if self.is_by_word() { words::<S>() } else { 1 };
        self.words.reset(targets * self.stride() + PADDING)
    }

    pub fn is_by_word(&self) -> bool {
        self.bases > 1
    }

    /// The words from one target's counters to the next's.
    pub fn stride(&self) -> usize {
        self.per_target * self.width
    }

    /// The words from the first target's counter for a set of rows on.
    pub fn of_row_set(&mut self, row_set: usize) -> &mut [u16] {
        &mut self.words[row_set * self.width..]
    }

    /// Sets the rows of a band, which are by target and term. A term is the sum of the counters of its two `sources`.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, sources: &[[usize; 2]], rows: &mut [u16]) {
        let terms = sources.len();
        let targets = self.words.chunks_exact(self.stride()).take(self.targets).enumerate();
        // By word of a counter, where its base's row starts. A last band may lack some bases.
        let mut starts = [0; 32];
        (0..self.width)
            .for_each(|place| starts[byte_of::<S>(place) / 2] = place % self.bases * self.targets * terms);
        rows.fill(0);
        if self.width == 1 || terms == 1 {
            for (target, counters) in targets {
                for (word, start) in starts[..self.width].iter().enumerate() {
                    for (count, &[a, b]) in rows.iter_mut().skip(start + target * terms).zip(sources) {
                        *count = count
                            .saturating_add(counters[a * self.width + word])
                            .saturating_add(counters[b * self.width + word]);
                    }
                }
            }
            return;
        }
        let rows = rows.as_chunks_mut::<8>().0;
        for (target, counters) in targets {
            for (eighth, sources) in sources.as_chunks::<8>().0.iter().enumerate() {
                let mut vectors = [simd.zero(); 8];
                for (vector, &[a, b]) in vectors.iter_mut().zip(sources) {
                    *vector = simd.saturating_add_u16(
                        simd.load(&counters[a * words::<S>()..]),
                        simd.load(&counters[b * words::<S>()..]),
                    );
                }
                let vectors = simd.transpose_u16(vectors);
                let pieces: &[[u16; 8]] = bytemuck::cast_slice(&vectors);
                let rows = &mut rows[target * terms / 8 + eighth..];
                for word in 0..words::<S>() {
                    let Some(counts) = rows.get_mut(starts[word] / 8) else { continue };
                    let mut sums = pieces[word % 8 * S::BYTES / 16 + word / 8];
                    for term in 0..8 {
                        sums[term] = sums[term].saturating_add(counts[term]);
                    }
                    *counts = sums;
                }
            }
        }
    }
}
