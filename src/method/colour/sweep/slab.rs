//! The sweep's slabs, and where a lane lies in one.

use crate::method::colour::aligned::Block;
use crate::method::colour::planes::{Planes, byte_of, slab_len};
use crate::method::colour::quarter::Diagonals;
use crate::simd::Simd;

/// A slab is a [`Block`] of lanes.
pub const SLAB: usize = 512;
/// Where hits are common, lanes are counted four at a time. In each half of a slab, these *quads* are its low
/// nibbles and then its high ones.
pub const QUADS: usize = SLAB / 4;

pub fn labels_per_slab(is_sparse: bool) -> usize {
    if is_sparse { SLAB } else { QUADS }
}

pub struct Slicer<S: Simd> {
    n: usize,
    /// For each placement that [`Planes::slice`] takes in turn to make a slab, its place among the slab's lanes.
    places: [u16; SLAB],
    planes: Box<Planes<S>>,
}

impl<S: Simd> Slicer<S> {
    pub fn new(simd: S, n: usize, is_sparse: bool) -> Self {
        let place = |turn: usize| {
            let byte = turn / (8 * S::BYTES) * S::BYTES + byte_of::<S>(turn);
            let bit = turn / S::BYTES % 8;
            let quad = byte / 32 * 64 + bit / 4 * 32 + byte % 32;
            (if is_sparse { 8 * byte + bit } else { 4 * quad + bit % 4 }) as u16
        };
        Self { n, places: std::array::from_fn(place), planes: Box::new(Planes::new(simd)) }
    }

    /// For each slab of the placements and each diagonal, the lanes that leave it free.
    #[inline(always)]
    pub fn slice(&mut self, simd: S, placements: &[Diagonals]) -> Vec<Block> {
        let Self { n, ref places, ref mut planes } = *self;
        let mut blocks = vec![Block([0; _]); placements.len().div_ceil(SLAB) * 2 * n];
        let mut padded = [Diagonals::ALL; SLAB];
        let mut ordered = padded;
        for (placements, blocks) in placements.chunks(SLAB).zip(blocks.chunks_exact_mut(2 * n)) {
            padded[..placements.len()].copy_from_slice(placements);
            padded[placements.len()..].fill(Diagonals::ALL);
            // A slab is met by halves, and the turns fill it by whole vectors.
            let turns = placements.len().next_multiple_of((SLAB / 2).max(8 * S::BYTES));
            for first in (0..turns).step_by(slab_len::<S>()) {
                let ordered = &mut ordered[..slab_len::<S>()];
                for (placement, &place) in ordered.iter_mut().zip(&places[first..]) {
                    *placement = padded[usize::from(place) % SLAB];
                }
                planes.slice(simd, ordered, n);
                for (diagonal, block) in blocks.iter_mut().enumerate() {
                    let bytes = &mut block.0[first / (8 * S::BYTES) * S::BYTES..];
                    let bits = simd.shift_left_u64(planes.get(diagonal as u8), (first / S::BYTES % 8) as u32);
                    simd.store(simd.or(simd.load(bytes), bits), bytes);
                }
            }
        }
        blocks
    }
}
