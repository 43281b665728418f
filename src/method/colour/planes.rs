//! Slabs: placements turned on their side, so that each is one bit of a vector.
//!
//! A slab holds as many placements for each byte of a vector as the instruction set counts at once. Those
//! that get the same bit of their bytes are a *group*.

use super::quarter::{Diagonals, Row};
use crate::simd::Simd;

pub const fn slab_len<S: Simd>() -> usize {
    S::COUNTED_BITS * S::BYTES
}

/// The byte in which `slice` leaves a placement. Its bit there is `placement / S::BYTES`.
pub const fn byte_of<S: Simd>(placement: usize) -> usize {
    let per_vector = S::BYTES / 8;
    let vector = placement / per_vector % 8;
    let piece = placement % per_vector / 2;
    16 * piece + 8 * (vector % 2) + 4 * (placement % 2) + 2 * (vector / 2 % 2) + vector / 4
}

/// Interleaving a plane's bytes with themselves gives two halves. In which, and at which bit of each 64-bit
/// lane, are the flags of the placements in this vector of a slab's first eight?
pub const fn lanes_of_flags(vector: usize) -> (usize, u64) {
    (vector % 2, 1 << (32 * (vector / 2 % 2) + 16 * (vector / 4)))
}

/// For each diagonal, the placements of a slab that leave it free. Those from [`Row::NO_DIAGONAL`] on
/// have none, and make any byte an index that needs no check.
pub struct Planes<S: Simd>([S::Vector; 256]);

impl<S: Simd> Planes<S> {
    pub fn new(simd: S) -> Self {
        Self([simd.zero(); _])
    }

    /// Transposes a slab of a board of size `n`. It may lack its last groups, whose bits then leave nothing free.
    ///
    /// ```text
    /// for d in 0..2 * n: for i in 0..slab_len: planes[d].bit(place of i) = !slab[i].bit(d)
    /// ```
    #[inline(always)]
    pub fn slice(&mut self, simd: S, slab: &[Diagonals], n: usize) {
        debug_assert!(slab.len().is_multiple_of(S::BYTES) && (1..=slab_len::<S>()).contains(&slab.len()));
        // First the bytes: vector 8 b + g gets byte b of each placement of group g.
        for (group, placements) in (0..S::COUNTED_BITS).zip(slab.chunks_exact(S::BYTES)) {
            let mut vectors = [simd.zero(); 8];
            for (index, vector) in vectors.iter_mut().enumerate() {
                *vector = simd.load(&placements[index * S::BYTES / 8..]);
            }
            vectors = interleave_bytes::<S, 1>(simd, vectors);
            vectors = interleave_bytes::<S, 1>(simd, vectors);
            vectors = interleave_bytes::<S, 2>(simd, vectors);
            vectors = interleave_bytes::<S, 4>(simd, vectors);
            for (index, byte) in [0, 4, 2, 6, 1, 5, 3, 7].into_iter().enumerate() {
                self.0[8 * byte + group] = vectors[index];
            }
        }
        // Then the bits, among the vectors of each byte. Groups that no slab has are zeros, which the compiler drops.
        let counted = simd.load(&[u8::MAX >> (8 - slab.len() / S::BYTES); 64]);
        for planes in self.0[..64].as_chunks_mut::<8>().0.iter_mut().take(n.div_ceil(4)) {
            let mut bits = [simd.zero(); 8];
            bits[..S::COUNTED_BITS].copy_from_slice(&planes[..S::COUNTED_BITS]);
            bits = exchange_bits::<S, 1>(simd, bits, 0x55);
            bits = exchange_bits::<S, 2>(simd, bits, 0x33);
            if S::COUNTED_BITS == 8 {
                bits = exchange_bits::<S, 4>(simd, bits, 0x0f);
            } else {
                for low in 0..4 {
                    bits[low + 4] = simd.shift_right_u64(bits[low], 4);
                }
            }
            for (plane, taken) in planes.iter_mut().zip(bits) {
                *plane = simd.and_not(counted, taken);
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, diagonal: u8) -> S::Vector {
        self.0[usize::from(diagonal)]
    }

    /// The placements that leave a square free.
    #[inline(always)]
    pub fn sparing(&self, simd: S, row: &Row, column: usize) -> S::Vector {
        let [falling, rising] = row.diagonal_bits(column);
        simd.and(self.get(falling), self.get(rising))
    }
}

/// The `pair`th of the four pairs of eight vectors that lie this far apart.
const fn pair_at(pair: usize, distance: usize) -> [usize; 2] {
    let low = pair / distance * 2 * distance + pair % distance;
    [low, low + distance]
}

#[inline(always)]
fn interleave_bytes<S: Simd, const DISTANCE: usize>(simd: S, mut vectors: [S::Vector; 8]) -> [S::Vector; 8] {
    for pair in 0..4 {
        let [low, high] = pair_at(pair, DISTANCE);
        [vectors[low], vectors[high]] = simd.interleave_u8(vectors[low], vectors[high]);
    }
    vectors
}

/// One round of transposing 8 × 8 bit matrices: swaps the off-diagonal squares of this size.
#[inline(always)]
fn exchange_bits<S: Simd, const SIZE: usize>(
    simd: S,
    mut vectors: [S::Vector; 8],
    low_bits: u8,
) -> [S::Vector; 8] {
    let low_bits = simd.load(&[low_bits; 64]);
    for pair in 0..4 {
        let [low, high] = pair_at(pair, SIZE);
        [vectors[low], vectors[high]] =
            simd.exchange_bits([vectors[low], vectors[high]], low_bits, SIZE as u32);
    }
    vectors
}
