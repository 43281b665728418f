//! Slabs: placements turned on their side, so that each is one bit of a vector.
//!
//! A slab holds as many placements for each byte of a vector as the instruction set counts at once.
//! Placement `i` ends up in the 16-bit word [`word_of`]`(i)`, so those of up to [`words`] bases can share
//! a slab and be counted apart.

use crate::Error;
use crate::error::grow;
use crate::method::colour::quarter::{Diagonals, Row};
use crate::simd::{Simd, vectorised};

pub const fn slab_len<S: Simd>() -> usize {
    S::COUNTED_BITS * S::BYTES
}

/// The 16-bit words in a vector.
pub const fn words<S: Simd>() -> usize {
    S::BYTES / 2
}

/// Where `slice` leaves a placement.
pub const fn word_of<S: Simd>(placement: usize) -> usize {
    let per_vector = S::BYTES / 8;
    let vector = placement / per_vector % 4;
    let piece = placement % per_vector / 2;
    8 * piece + 4 * (vector % 2) + 2 * (placement % 2) + vector / 2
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

    /// Transposes a slab of a board of size `n`.
    ///
    /// ```text
    /// for d in 0..2 * n: for i in 0..slab_len: planes[d].bit(place of i) = !slab[i].bit(d)
    /// ```
    #[inline(always)]
    pub fn slice(&mut self, simd: S, slab: &[Diagonals], n: usize) {
        debug_assert_eq!(slab.len(), slab_len::<S>());
        // First the bytes: vector 8 b + g gets byte b of each placement of group g.
        for group in 0..S::COUNTED_BITS {
            let placements = &slab[group * S::BYTES..][..S::BYTES];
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
        // Then the bits, among the vectors of each byte. Groups that a slab lacks are zeros, which the compiler drops.
        let counted = simd.load(&[u8::MAX >> (8 - S::COUNTED_BITS); 64]);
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

    /// The placements that leave a square free.
    #[inline(always)]
    pub fn sparing(&self, simd: S, row: &Row, column: usize) -> S::Vector {
        let [falling, rising] = row.diagonal_bits(column);
        simd.and(self.0[usize::from(falling)], self.0[usize::from(rising)])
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
        let differ =
            simd.and(simd.xor(simd.shift_right_u64(vectors[low], SIZE as u32), vectors[high]), low_bits);
        vectors[low] = simd.xor(vectors[low], simd.shift_left_u64(differ, SIZE as u32));
        vectors[high] = simd.xor(vectors[high], differ);
    }
    vectors
}

/// The bits above the diagonals, in which a placement names its base among those of its batch.
#[derive(Clone, Copy)]
pub struct Tags {
    /// A power of two.
    pub bases: usize,
}

impl Tags {
    const MOST: usize = 32;

    /// The most bases that a batch can have on a board of this size.
    pub fn most<S: Simd>(n: usize) -> usize {
        words::<S>().min(Self::most_on(n))
    }

    /// The same for the widest vectors.
    pub fn most_on(n: usize) -> usize {
        1 << (64 - 2 * n).min(Self::MOST.ilog2() as usize)
    }

    pub fn tag(self, base: usize) -> Diagonals {
        Diagonals((base as u64).unbounded_shl(64 - self.bases.ilog2()))
    }
}

/// Sorts the placements of several bases into slabs.
pub struct Dealer<S: Simd> {
    /// All padding between uses.
    slabs: Vec<Diagonals>,
    /// For each placement, how many of each base's came before it.
    counts: Vec<S::Vector>,
    /// By base, a vector with 1 in that word.
    ones: [S::Vector; Tags::MOST],
}

impl<S: Simd> Dealer<S> {
    /// The most placements that can be dealt at once.
    pub const MOST: usize = 4096;

    pub fn new(simd: S) -> Self {
        let one = |base: usize| simd.load(&std::array::from_fn::<u16, 32, _>(|word| (word == base).into()));
        Self { slabs: vec![], counts: vec![simd.zero(); 64], ones: std::array::from_fn(one) }
    }

    /// Gives `count` whole slabs of the placements, in which place `i` belongs to base `i % bases`.
    ///
    /// ```text
    /// for placement in placements:
    ///     base = placement.tag
    ///     slabs[dealt[base] * bases + base] = placement
    ///     dealt[base] += 1
    /// ```
    pub fn deal(
        &mut self,
        simd: S,
        tags: Tags,
        placements: &[Diagonals],
        count: impl FnOnce(&[Diagonals]),
    ) -> Result<(), Error> {
        debug_assert!((2..=words::<S>()).contains(&tags.bases) && placements.len() <= Self::MOST);
        grow(
            &mut self.slabs,
            (placements.len() * tags.bases).next_multiple_of(slab_len::<S>()),
            Diagonals::ALL,
        )?;
        let deepest = vectorised!(simd, {
            let bits = tags.bases.ilog2();
            let base_of = |placement: &Diagonals| (placement.0 >> (64 - bits)) as usize % words::<S>();
            let (slabs, counts, ones) = (&mut self.slabs[..], &mut self.counts[..], &self.ones);
            // Counters in memory would make each placement wait for the one before.
            let mut dealt = simd.zero();
            for placements in placements.chunks(counts.len()) {
                for (placement, counts) in placements.iter().zip(&mut *counts) {
                    *counts = dealt;
                    dealt = simd.saturating_add_u16(dealt, ones[base_of(placement)]);
                }
                for (placement, counts) in placements.iter().zip(&*counts) {
                    let base = base_of(placement);
                    let before = bytemuck::bytes_of(counts).as_chunks().0[base];
                    slabs[(usize::from(u16::from_ne_bytes(before)) << bits) + base] = *placement;
                }
            }
            bytemuck::bytes_of(&dealt)
                .as_chunks()
                .0
                .iter()
                .fold(0, |most, &dealt| most.max(u16::from_ne_bytes(dealt)))
        });
        let slabs = &mut self.slabs[..(usize::from(deepest) * tags.bases).next_multiple_of(slab_len::<S>())];
        count(slabs);
        vectorised!(simd, slabs.fill(Diagonals::ALL));
        Ok(())
    }
}
