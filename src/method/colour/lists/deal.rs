//! Several bases in one slab: each has 16-bit words of its own, and so is counted apart.

use crate::Error;
use crate::error::grow;
use crate::method::colour::planes::slab_len;
use crate::method::colour::quarter::Diagonals;
use crate::simd::{Simd, vectorised};

/// The 16-bit words in a vector.
pub const fn words<S: Simd>() -> usize {
    S::BYTES / 2
}

/// The bits above the diagonals, in which a placement names its base among those of its band.
#[derive(Clone, Copy)]
pub struct Tags {
    /// A power of two.
    pub bases: usize,
}

impl Tags {
    const MOST: usize = 32;

    /// The most bases that a band can have on a board of this size.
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
            let slabs = &mut self.slabs[..];
            let counts = &mut self.counts[..];
            let ones = &self.ones;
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
