//! Where hits are rare: finding the words of lanes that have any, and adding those hits one by one.

use super::code::Code;
use super::lanes::Label;
use super::slab::SLAB;
use super::slots::Filled;
use super::table::Starts;
use crate::simd::Simd;

/// Probes in a pass.
const STRETCH: usize = 512;
/// The words in a slab.
const WORDS: usize = 8;

/// What each loop takes at a time.
const STEP: usize = 8;
/// The most words that a pass can find, and room for a last step.
const ROOM: usize = STRETCH * WORDS + STEP;

/// Each of its loops loads what it needs before it stores: some CPUs hold a load back until they know where
/// every earlier store goes.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct Sparse {
    /// By probe, a bit for each word that it has not hit.
    misses: [u8; STRETCH],
    /// The words that have been hit, as `WORDS * probe + word`.
    found: [u16; ROOM],
    /// For each of those: the hits that are still to be added, its base and first lane, and the place of its last hit.
    left: [u64; ROOM],
    origins: [u64; ROOM],
    places: [u32; ROOM],
}

impl Sparse {
    /// Adds the hits in the first `WIDTH` bytes of a slab, whose lanes have these labels.
    /// No branch depends on one probe.
    ///
    /// ```text
    /// for probe in codes:
    ///     for lane in slot[probe's first part] & slot[second part] & ...: counts[line of labels[lane] + probe.base] += 1
    /// ```
    #[inline(always)]
    pub fn add<S: Simd, const PARTS: usize, const WIDTH: usize>(
        &mut self,
        simd: S,
        slots: Filled,
        codes: &[Code],
        labels: &[Label; SLAB],
        starts: Starts,
        counts: &mut [u8],
    ) {
        for codes in codes.chunks(STRETCH) {
            let mut len = self.find_words::<S, PARTS, WIDTH>(simd, slots, codes);
            for ((&found, left), origin) in
                self.found[..len].iter().zip(&mut self.left).zip(&mut self.origins)
            {
                let code = codes[usize::from(found) / WORDS];
                let word = usize::from(found) % WORDS;
                *left = slots.spared_word::<PARTS>(code, word);
                *origin = (code.base() * SLAB + 64 * word) as u64;
            }
            while len > 0 {
                self.add_first_hits(len, labels, starts, counts);
                len = self.drop_empty_words(simd, len);
            }
        }
    }

    #[inline(always)]
    fn find_words<S: Simd, const PARTS: usize, const WIDTH: usize>(
        &mut self,
        simd: S,
        slots: Filled,
        codes: &[Code],
    ) -> usize {
        let steps = codes.len().div_ceil(STEP);
        self.misses.as_chunks_mut::<STEP>().0[steps - 1] = [u8::MAX; STEP];
        for (&code, misses) in codes.iter().zip(&mut self.misses) {
            let mut mask = u8::MAX.unbounded_shl((WIDTH.max(S::BYTES) / 8) as u32);
            for part in 0..WIDTH.div_ceil(S::BYTES) {
                let spared = slots.spared::<S, PARTS>(simd, code, part);
                mask |= simd.disjoint_u64(spared, spared) << (part * S::BYTES / 8);
            }
            *misses = mask;
        }
        let mut len = 0;
        for (step, misses) in self.misses.as_chunks::<STEP>().0[..steps].iter().enumerate() {
            let hits = !u64::from_le_bytes(*misses);
            // Most steps have no more words than this, and the rest are worth a mispredicted branch.
            let mut left = hits;
            let mut found = &mut self.found[len..];
            loop {
                for found in found.split_off_mut(..STEP / 2).expect("there is room") {
                    *found = (step * STEP * WORDS) as u16 + left.trailing_zeros() as u16;
                    left &= left.wrapping_sub(1);
                }
                if left == 0 {
                    break;
                }
            }
            len += hits.count_ones() as usize;
        }
        len
    }

    #[inline(always)]
    fn add_first_hits(&mut self, len: usize, labels: &[Label; SLAB], starts: Starts, counts: &mut [u8]) {
        for ((left, &origin), place) in self.left[..len].iter_mut().zip(&self.origins).zip(&mut self.places) {
            debug_assert!(*left != 0);
            let hit = origin as usize + left.trailing_zeros() as usize;
            *place = starts.of(labels[hit % SLAB]) + (hit / SLAB) as u32;
            *left &= left.wrapping_sub(1);
        }
        // The last count is spare.
        self.places[len..][..STEP].fill(counts.len() as u32 - 1);
        for &places in &self.places.as_chunks::<STEP>().0[..len.div_ceil(STEP)] {
            for place in places {
                counts[place as usize] = counts[place as usize].saturating_add(1);
            }
        }
    }

    #[inline(always)]
    fn drop_empty_words<S: Simd>(&mut self, simd: S, len: usize) -> usize {
        let elements = S::BYTES / 8;
        self.left[len..][..STEP].fill(0);
        let mut kept = 0;
        for step in (0..len).step_by(STEP) {
            let mut parts = [(simd.zero(), simd.zero(), 0); STEP / 2];
            for (part, packed) in parts.iter_mut().enumerate().take(STEP / elements) {
                let left = simd.load(&self.left[step + part * elements..]);
                let origins = simd.load(&self.origins[step + part * elements..]);
                let live = simd.disjoint_u64(left, left) ^ (u8::MAX >> (8 - elements));
                *packed =
                    (simd.pack_u64(left, live), simd.pack_u64(origins, live), live.count_ones() as usize);
            }
            for &(left, origins, count) in &parts[..STEP / elements] {
                simd.store(left, &mut self.left[kept..]);
                simd.store(origins, &mut self.origins[kept..]);
                kept += count;
            }
        }
        kept
    }
}
