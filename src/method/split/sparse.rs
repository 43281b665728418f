//! The sparse sweep, for layers where most probes hit none of a slab's lanes.
//!
//! It works in short passes, so that neither a mispredicted branch nor a cache miss holds up the rest.

use super::lanes::LaneCell;
use super::probes::ProbeList;
use super::slots::Filled;
use super::table::Table;
use crate::simd::Simd;

/// Probes in a pass.
const STRETCH: usize = 256;
/// A block's words for each probe of a pass, and room to write one more block.
const MOST_WORDS: usize = 8 * STRETCH + 8;

/// Words of lanes that a probe has hit.
pub struct Hits {
    words: [u64; MOST_WORDS],
    /// For each word, its probe's cell times 512, plus its first lane.
    origins: [u64; MOST_WORDS],
    /// Places in the table that have been hit, and are on their way into the cache.
    places: Vec<usize>,
}

impl Hits {
    pub fn new() -> Box<Self> {
        Box::new(Self { words: [0; _], origins: [0; _], places: vec![] })
    }

    /// Adds each hit to the table singly. `cells` has an entry for each lane.
    #[inline(always)]
    pub fn visit<S: Simd, const GROUPS: usize>(
        &mut self,
        simd: S,
        slots: Filled,
        probes: &ProbeList,
        cells: &[LaneCell],
        table: &mut Table,
    ) {
        let (mut lucky, mut probe_cell) = ([0u8; STRETCH], 0);
        for (stretch, codes) in probes.codes[..probes.len()].chunks(STRETCH).enumerate() {
            let mut found = 0u16;
            for (index, probe) in codes.iter().enumerate() {
                let mut any = simd.zero();
                for part in 0..S::PER_BLOCK {
                    any = simd.or(any, slots.spared::<S, GROUPS>(simd, probe, part));
                }
                lucky[found as usize % STRETCH] = index as u8;
                found += u16::from(!simd.is_zero(any));
            }
            let mut words = 0;
            for &index in &lucky[..found as usize] {
                while probes.ends[probe_cell] as usize <= stretch * STRETCH + index as usize {
                    probe_cell += 1;
                }
                let cell = simd.load(&[512 * probe_cell as u64; 8]);
                for part in 0..S::PER_BLOCK {
                    let hits = slots.spared::<S, GROUPS>(simd, &codes[index as usize], part);
                    let lanes = simd.load(&[0u64, 64, 128, 192, 256, 320, 384, 448][part * S::BYTES / 8..]);
                    let nonzero = simd.zero_lanes_u64(hits) ^ (u8::MAX >> (8 - S::BYTES / 8));
                    simd.store(simd.pack_u64(hits, nonzero), &mut self.words[words..]);
                    simd.store(simd.pack_u64(simd.or(cell, lanes), nonzero), &mut self.origins[words..]);
                    words += nonzero.count_ones() as usize;
                }
            }
            self.settle(table);
            while words > 0 {
                words = self.take_one_of_each(simd, words, &cells[..512], table);
            }
        }
        self.settle(table);
    }

    /// Notes the place of the lowest hit of each word, and keeps the words that have more.
    #[inline(always)]
    fn take_one_of_each<S: Simd>(
        &mut self,
        simd: S,
        words: usize,
        cells: &[LaneCell],
        table: &Table,
    ) -> usize {
        let (first, mut kept) = (self.places.len(), 0);
        self.places.resize(first + words, 0);
        for (index, place) in self.places[first..].iter_mut().enumerate() {
            let (word, origin) = (self.words[index], self.origins[index]);
            let hit = origin as usize + word.trailing_zeros() as usize;
            *place = table.row_start(cells[hit % 512]) + hit / 512;
            simd.prefetch(table.address().wrapping_add(*place));
            (self.words[kept], self.origins[kept]) = (word & (word - 1), origin);
            kept += usize::from(word & (word - 1) != 0);
        }
        kept
    }

    #[inline(always)]
    fn settle(&mut self, table: &mut Table) {
        let counts = table.counts_mut();
        self.places.drain(..).for_each(|place| counts[place] = counts[place].saturating_add(1));
    }
}
