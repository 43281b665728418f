//! Several bases in one slab: each has 16-bit words of its own, and so is counted apart.

use crate::Error;
use crate::method::colour::aligned::Aligned;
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
    /// More would not keep their counters in the cache.
    const MOST: usize = 16;

    /// The most bases that a band can have on a board of this size.
    pub fn most<S: Simd>(n: usize) -> usize {
        words::<S>().min(Self::most_on(n))
    }

    /// The same, if the vectors are wide enough.
    pub fn most_on(n: usize) -> usize {
        1 << (64 - 2 * n).min(Self::MOST.ilog2() as usize)
    }

    pub fn tag(self, base: usize) -> Diagonals {
        Diagonals((base as u64).unbounded_shl(64 - self.bases.ilog2()))
    }
}

/// Sorts the placements of several bases into slabs.
#[derive(Default)]
pub struct Dealer {
    /// All padding between uses.
    slabs: Aligned<Diagonals>,
}

impl Dealer {
    /// The most placements that can be dealt at once.
    pub const MOST: usize = 4096;

    /// Gives `count` the placements with padding between them, so that place `i` belongs to base `i % bases`.
    /// They make whole groups.
    ///
    /// ```text
    /// for placement in placements:
    ///     slabs[next[placement.tag]] = placement
    ///     next[placement.tag] += bases
    /// ```
    pub fn deal<S: Simd>(
        &mut self,
        simd: S,
        tags: Tags,
        placements: &[Diagonals],
        count: impl FnOnce(&[Diagonals]),
    ) -> Result<(), Error> {
        debug_assert!((2..=words::<S>()).contains(&tags.bases) && placements.len() <= Self::MOST);
        let most = placements.len() * tags.bases + S::BYTES;
        if most > self.slabs.len() {
            self.slabs.reset(2 * most)?;
            self.slabs.fill(Diagonals::ALL);
        }
        let len = vectorised!(simd, {
            // Copies, which the compiler can keep in registers.
            let (shift, bases) = (64 - tags.bases.ilog2(), tags.bases as u32);
            let slabs = &mut self.slabs[..];
            let mut next: [u32; Tags::MOST] = std::array::from_fn(|base| base as u32);
            let mut take = |placement: Diagonals| {
                let next = &mut next[(placement.0 >> shift) as usize % Tags::MOST];
                std::mem::replace(next, *next + bases) as usize
            };
            // Neighbours often have one base, and would wait for each other. The loads come before the stores: some
            // CPUs hold a load back until they know where every earlier store goes.
            let quarter = placements.len() / 4;
            let part = |part: usize| &placements[part * quarter..][..quarter];
            for (((&a, &b), &c), &d) in part(0).iter().zip(part(1)).zip(part(2)).zip(part(3)) {
                let places = [take(a), take(b), take(c), take(d)];
                [slabs[places[0]], slabs[places[1]], slabs[places[2]], slabs[places[3]]] = [a, b, c, d];
            }
            placements[4 * quarter..].iter().for_each(|&placement| slabs[take(placement)] = placement);
            let last = next.iter().zip(0..).fold(0, |last, (&next, base)| last.max(next - base));
            (last as usize).next_multiple_of(S::BYTES)
        });
        count(&self.slabs[..len]);
        vectorised!(simd, {
            for vector in self.slabs[..len].chunks_exact_mut(S::BYTES / size_of::<Diagonals>()) {
                simd.store(simd.load(&[Diagonals::ALL; 8]), vector);
            }
        });
        Ok(())
    }
}
