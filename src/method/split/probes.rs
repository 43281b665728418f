//! Probes: one quarter's placements in order of cell, and the filter that thins them for a prefix.

use super::found::Found;
use super::quarter::{Diagonals, Placement, Row};
use super::slots::Code;
use crate::Error;
use crate::error::grow;
use crate::simd::{Block, Simd, vectorised};

/// Cells are swept and folded this many at a time, so that their counters stay in the L1 cache.
pub const CELLS_PER_BAND: usize = 128;

const PER_BLOCK: usize = Block::BYTES / size_of::<Code>();

/// The probes of one cell.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub start: u32,
    pub len: u32,
    pub cell: u16,
}

#[derive(Default)]
pub struct ProbeList {
    diagonals: Vec<Diagonals>,
    pub codes: Vec<Code>,
    /// By cell, where its probes end. The other lists may have stale entries after the last.
    pub ends: Vec<u32>,
}

impl ProbeList {
    pub fn len(&self) -> usize {
        self.ends.last().map_or(0, |&end| end as usize)
    }

    /// The filter reads and writes whole blocks.
    fn make_room(&mut self, len: usize) -> Result<(), Error> {
        grow(&mut self.diagonals, len + 2 * PER_BLOCK, Diagonals::NONE)?;
        grow(&mut self.codes, len + 2 * PER_BLOCK, Code::default())
    }

    /// Keeps the probes of `all` that spare `queens`. Their diagonals are only copied if `DEEPER`.
    #[inline(always)]
    fn filter<S: Simd, const DEEPER: bool>(
        &mut self,
        simd: S,
        all: &Self,
        queens: Diagonals,
        marks: &mut [Mark],
    ) {
        let (queens, lanes) = (simd.load(&[queens; PER_BLOCK]), S::BYTES / 8);
        let blocks =
            all.diagonals.as_chunks::<PER_BLOCK>().0.iter().zip(all.codes.as_chunks::<PER_BLOCK>().0);
        let (all_diagonals, all_codes, mut kept) = (&mut self.diagonals[..], &mut self.codes[..], 0);
        for ((diagonals, codes), mark) in blocks.zip(&mut *marks) {
            let mut block_mask = 0;
            *mark = Mark { kept_before: kept as u32, kept: 0 };
            for first in (0..S::PER_BLOCK).map(|part| part * lanes) {
                let diagonals = simd.load(&diagonals[first..]);
                let mask = simd.zero_lanes_u64(simd.and(diagonals, queens));
                simd.store(simd.pack_u64(simd.load(&codes[first..]), mask), &mut all_codes[kept..]);
                if DEEPER {
                    simd.store(simd.pack_u64(diagonals, mask), &mut all_diagonals[kept..]);
                }
                kept += mask.count_ones() as usize;
                block_mask |= mask << first;
            }
            mark.kept = block_mask;
        }
        self.ends.resize(all.ends.len(), 0);
        for (kept_end, &end) in self.ends.iter_mut().zip(&all.ends) {
            let mark = marks[end as usize / PER_BLOCK];
            *kept_end = mark.kept_before
                + (u32::from(mark.kept) & ((1 << (end as usize % PER_BLOCK)) - 1)).count_ones();
        }
    }

    /// Lists the runs, each band's in order of length, which makes the sweep's loops predictable.
    pub fn runs(&self, runs: &mut Vec<Run>) {
        const LONGEST: usize = 63;
        runs.resize(self.ends.len(), Run::default());
        let (mut start, mut cell) = (0, 0);
        let mut unsorted = [Run::default(); CELLS_PER_BAND];
        for (band, ends) in runs.chunks_mut(CELLS_PER_BAND).zip(self.ends.chunks(CELLS_PER_BAND)) {
            let mut next = [0; LONGEST + 1];
            for (run, &end) in unsorted.iter_mut().zip(ends) {
                *run = Run { start, len: end - start, cell };
                next[LONGEST.min(run.len as usize)] += 1;
                (start, cell) = (end, cell + 1);
            }
            sizes_to_starts(&mut next);
            for run in &unsorted[..band.len()] {
                let next = &mut next[LONGEST.min(run.len as usize)];
                band[*next as usize] = *run;
                *next += 1;
            }
        }
    }
}

fn sizes_to_starts(sizes: &mut [u32]) {
    let mut start = 0;
    for size in sizes {
        start += std::mem::replace(size, start);
    }
}

/// What the filter did with one block of probes.
#[derive(Clone, Copy, Default)]
struct Mark {
    kept_before: u32,
    kept: u8,
}

/// All the probes, then those that spare the first queen of the current prefix, and so on.
#[derive(Default)]
pub struct Probes {
    lists: Vec<ProbeList>,
    prefix: Vec<Diagonals>,
    marks: Vec<Mark>,
    found: Found,
}

impl Probes {
    /// Lists the placements of `rows` whose columns rank below `cells`. The queens of `start`
    /// are left out of their diagonals: lanes are made to spare those.
    pub fn list(&mut self, rows: &[Row], start: Placement, ranks: &[u16], cells: usize) -> Result<(), Error> {
        self.prefix.clear();
        self.lists.resize_with(self.lists.len().max(1), ProbeList::default);
        let (list, found) = (&mut self.lists[0], &mut self.found);
        found.clear(cells)?;
        found.add(rows, start, |columns| ranks[columns.0 as usize].into())?;
        list.make_room(found.len())?;
        sizes_to_starts(&mut found.sizes);
        found.deal(|probe, at| {
            (list.diagonals[at], list.codes[at]) = (probe.diagonals - start.diagonals, probe.code.into())
        });
        list.ends.clone_from(&found.sizes);
        Ok(())
    }

    /// The probes that spare a prefix's queens. Work done for the last prefix is reused where they agree.
    pub fn sparing<S: Simd>(&mut self, simd: S, prefix: &[Diagonals]) -> Result<&ProbeList, Error> {
        self.lists.resize_with(self.lists.len().max(prefix.len() + 1), ProbeList::default);
        let shared = self.prefix.iter().zip(prefix).take_while(|(old, new)| old == new).count();
        self.prefix.truncate(shared);
        for (depth, &queens) in prefix.iter().enumerate().skip(shared) {
            let [all, kept] = &mut self.lists[depth..depth + 2] else { unreachable!() };
            kept.make_room(all.len())?;
            let blocks = all.len() / PER_BLOCK + 1;
            grow(&mut self.marks, blocks, Mark::default())?;
            let marks = &mut self.marks[..blocks];
            if depth + 1 < prefix.len() {
                vectorised!(simd, kept.filter::<S, true>(simd, all, queens, marks));
                self.prefix.push(queens);
            } else {
                vectorised!(simd, kept.filter::<S, false>(simd, all, queens, marks));
            }
        }
        Ok(&self.lists[prefix.len()])
    }
}
