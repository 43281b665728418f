//! The counters of a band of bases, and their way into the bases' rows of a table.

use super::deal::words;
use crate::Error;
use crate::method::colour::aligned::Aligned;
use crate::method::colour::planes::byte_of;
use crate::simd::Simd;

/// Words after the last counter. Single words are added to eight at a time.
const PADDING: usize = 8;
/// How far ahead a row is asked for, in eights of counts. The rows of a band are more than a CPU follows unasked.
const AHEAD: usize = 8;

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

    /// Sets the rows of a band, which are by target and term, and returns the largest count. A term is the sum of the
    /// counters of its two `sources`.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, sources: &[[usize; 2]], rows: &mut [u16]) -> u16 {
        let terms = sources.len();
        let row_len = self.targets * terms;
        let targets = self.words.chunks_exact(self.stride()).take(self.targets).enumerate();
        // The words of a counter, base by base. A last band may lack some bases.
        let mut places = Vec::from_iter(0..self.width);
        places.sort_by_key(|place| place % self.bases);
        let order: Vec<usize> = places.iter().map(|&place| byte_of::<S>(place) / 2).collect();
        let per_base = self.width / self.bases;
        if self.width == 1 || terms == 1 {
            for (row, words) in rows.chunks_exact_mut(row_len).zip(order.chunks(per_base)) {
                for (counts, (_, counters)) in row.chunks_exact_mut(terms).zip(targets.clone()) {
                    for (count, &[a, b]) in counts.iter_mut().zip(sources) {
                        let both = |word: &usize| {
                            counters[a * self.width + word].saturating_add(counters[b * self.width + word])
                        };
                        *count = words.iter().map(both).fold(0, u16::saturating_add);
                    }
                }
            }
            return rows.iter().fold(0, |most, &count| most.max(count));
        }
        let pieces: Vec<usize> = order.iter().map(|word| word % 8 * S::BYTES / 16 + word / 8).collect();
        let bases = rows.len() / row_len;
        let rows = rows.as_chunks_mut::<8>().0;
        let mut most = [0; 8];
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
                let by_word: &[[u16; 8]] = bytemuck::cast_slice(&vectors);
                let mut place = target * terms / 8 + eighth;
                let mut pieces = pieces.iter().map(|piece| by_word[piece % words::<S>()]);
                for _ in 0..bases {
                    let mut sums = [0u16; 8];
                    for piece in pieces.by_ref().take(per_base) {
                        for term in 0..8 {
                            sums[term] = sums[term].saturating_add(piece[term]);
                        }
                    }
                    for term in 0..8 {
                        most[term] = most[term].max(sums[term]);
                    }
                    rows[place] = sums;
                    simd.prefetch(rows.as_ptr().wrapping_add(place + AHEAD));
                    place += row_len / 8;
                }
            }
        }
        most.into_iter().fold(0, u16::max)
    }
}
