//! Where hits are common: counting them four lanes at a time, for all the probes of a base together.

use super::code::Code;
use super::probes::Probes;
use super::slab::QUADS;
use super::slots::Filled;
use crate::board::Lines;
use crate::simd::Simd;
use bytemuck::Zeroable;

/// A probe adds up to four to a byte, so a run has no more than this.
pub const LONGEST_RUN: usize = 63;

/// The bases whose hits are counted and then folded together, while those are in the L1 cache.
pub const TILE: usize = 64;

/// The hits that one base has in a slab: by vector of the slab, by nibble and by byte.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Hits([[u8; 16]; QUADS / 16]);

impl Hits {
    /// Those of the quads from `16 * number` on.
    #[inline(always)]
    pub fn piece<S: Simd>(&self, number: usize) -> [u8; 16] {
        let [pieces, nibble] = [S::BYTES / 16, number / 2 % 2];
        let of_slab = number / 4 * 2 + number % 2;
        self.0[((of_slab / pieces * 2 + nibble) * pieces + of_slab % pieces) % (QUADS / 16)]
    }
}

/// A run of probes for each base of a tile.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Tile {
    starts: [u32; TILE],
    /// By length, a bit for each base whose run has it. Taking them together makes the loops predictable.
    by_length: [u64; LONGEST_RUN + 1],
    /// A bit for each length that a run has.
    lengths: u64,
}

pub struct Dense {
    tiles: Vec<Tile>,
    hits: Box<[Hits; TILE]>,
}

impl Dense {
    pub fn new() -> Self {
        Self { tiles: vec![], hits: bytemuck::zeroed_box() }
    }

    /// Lists a run for each base, after `skipped` of its probes, and returns whether any has more.
    #[inline(always)]
    pub fn list_runs<S: Simd>(&mut self, simd: S, probes: &Probes, skipped: u32) -> bool {
        self.tiles.resize(probes.bases.div_ceil(TILE), Tile::zeroed());
        let mut most_left = 0;
        for (tile, first) in self.tiles.iter_mut().zip((0..).step_by(TILE)) {
            let bounds = &probes.bounds[first..][..=TILE];
            let mut lengths = [0; TILE];
            for base in 0..TILE {
                tile.starts[base] = bounds[base + 1].min(bounds[base] + skipped);
                let left = bounds[base + 1] - tile.starts[base];
                most_left = most_left.max(left);
                lengths[base] = left.min(LONGEST_RUN as u32) as u8;
            }
            // The fold takes whole vectors of bases.
            let folded = u64::MAX >> TILE.saturating_sub(probes.bases.next_multiple_of(S::BYTES) - first);
            tile.lengths = 0;
            for length in 0..=LONGEST_RUN.min(most_left as usize) {
                let mut bases = 0;
                for at in (0..TILE).step_by(S::BYTES) {
                    bases |= simd.equal_u8(simd.load(&lengths[at..]), simd.load(&[length as u8; 64])) << at;
                }
                tile.by_length[length] = bases & folded;
                tile.lengths |= u64::from(bases & folded != 0) << length;
            }
        }
        most_left as usize > LONGEST_RUN
    }

    /// The hits that a tile has in the first `WIDTH` bytes of a slab.
    ///
    /// ```text
    /// for base in tile: for probe in base's run:
    ///     spared = slot[probe's first part] & slot[second part] & ...
    ///     for quad in 0..QUADS: hits[base][quad] += popcount(spared[quad])
    /// ```
    #[inline(always)]
    pub fn count<S: Simd, const PARTS: usize, const WIDTH: usize>(
        &mut self,
        simd: S,
        slots: Filled,
        codes: &[Code],
        tile: usize,
    ) -> &[Hits; TILE] {
        let tile = &self.tiles[tile];
        let hits = &mut *self.hits;
        for length in Lines(tile.lengths).iter() {
            let runs = Runs {
                codes,
                starts: &tile.starts,
                bases: Lines(tile.by_length[length]),
                threes: length / 3,
            };
            match length % 3 {
                0 => runs.count::<S, PARTS, WIDTH, 0>(simd, slots, hits),
                1 => runs.count::<S, PARTS, WIDTH, 1>(simd, slots, hits),
                _ => runs.count::<S, PARTS, WIDTH, 2>(simd, slots, hits),
            }
        }
        &self.hits
    }
}

/// The equally long runs of a tile.
struct Runs<'a> {
    codes: &'a [Code],
    starts: &'a [u32; TILE],
    bases: Lines,
    threes: usize,
}

impl Runs<'_> {
    #[inline(always)]
    fn count<S: Simd, const PARTS: usize, const WIDTH: usize, const SINGLES: usize>(
        &self,
        simd: S,
        slots: Filled,
        hits: &mut [Hits; TILE],
    ) {
        let vectors = WIDTH.div_ceil(S::BYTES);
        let length = SINGLES + 3 * self.threes;
        debug_assert!(length <= LONGEST_RUN);
        let last_start = self.codes.len().checked_sub(length).expect("there is such a run");
        for base in self.bases.iter() {
            let start = self.starts[base] as usize;
            assert!(start <= last_start);
            let (singles, rest) = self.codes[start..][..length].split_at(SINGLES);
            let mut sums = [Quads([simd.zero(); 2]); 4];
            for &code in singles {
                for (vector, sums) in sums[..vectors].iter_mut().enumerate() {
                    sums.add::<false>(simd, slots.spared::<S, PARTS>(simd, code, vector));
                }
            }
            for &[a, b, c] in rest.as_chunks().0 {
                for (vector, sums) in sums[..vectors].iter_mut().enumerate() {
                    let a = slots.spared::<S, PARTS>(simd, a, vector);
                    let b = slots.spared::<S, PARTS>(simd, b, vector);
                    let c = slots.spared::<S, PARTS>(simd, c, vector);
                    // A full adder turns three probes into two counts.
                    sums.add::<false>(simd, simd.xor(simd.xor(a, b), c));
                    sums.add::<true>(simd, simd.majority(a, b, c));
                }
            }
            let hits = hits[base].0.as_flattened_mut();
            for (sums, hits) in sums[..vectors].iter().zip(hits.chunks_exact_mut(2 * S::BYTES)) {
                let [low, high] = sums.by_nibble(simd);
                simd.store(low, hits);
                simd.store(high, &mut hits[S::BYTES..]);
            }
        }
    }
}

/// The counts of a vector's low nibbles; and those of its whole bytes if that is one instruction, or else of its high nibbles.
#[derive(Clone, Copy)]
struct Quads<S: Simd>([S::Vector; 2]);

impl<S: Simd> Quads<S> {
    #[inline(always)]
    fn add<const TWICE: bool>(&mut self, simd: S, lanes: S::Vector) {
        let low = simd.popcount_low_nibbles::<TWICE>(lanes);
        let other = match S::COUNTED_BITS {
            8 if TWICE => simd.add_u8(simd.popcount_u8(lanes), simd.popcount_u8(lanes)),
            8 => simd.popcount_u8(lanes),
            _ => simd.popcount_high_nibbles::<TWICE>(lanes),
        };
        self.0 = [simd.add_u8(self.0[0], low), simd.add_u8(self.0[1], other)];
    }

    #[inline(always)]
    fn by_nibble(self, simd: S) -> [S::Vector; 2] {
        let [low, other] = self.0;
        [low, if S::COUNTED_BITS == 8 { simd.subtract_u8(other, low) } else { other }]
    }
}
