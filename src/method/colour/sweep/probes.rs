//! The sweep's probes: the seeds of a batch in order of base, and the filter that thins them for a head.

use crate::Error;
use crate::error::grow;
use crate::method::colour::placer::Placement;
use crate::method::colour::quarter::Diagonals;
use crate::simd::Simd;

/// The filter takes this many probes a step.
const STRIDE: usize = 8;
/// A probe adds up to four to a byte, so a run has no more than this.
pub const LONGEST_RUN: usize = 63;

/// For each pair of a probe's rows, where its slot starts, in units of eight bytes.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(8))]
pub struct Code(pub [u16; Code::PAIRS]);

impl Code {
    pub const PAIRS: usize = 4;

    pub fn slot(pair: usize, columns: [usize; 2]) -> usize {
        256 * pair + 16 * columns[1] + columns[0]
    }
}

impl From<Placement> for Code {
    #[inline(always)]
    fn from(placement: Placement) -> Self {
        Self(std::array::from_fn(|pair| {
            8 * Self::slot(pair, [2 * pair, 2 * pair + 1].map(|row| placement.column(row))) as u16
        }))
    }
}

/// Some probes of one base.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub start: u32,
    pub len: u8,
    pub base: u8,
}

#[derive(Default)]
pub struct Probes {
    diagonals: Vec<Diagonals>,
    pub codes: Vec<Code>,
    /// By base, where its probes end. The other lists have stale entries after the last.
    ends: Vec<u32>,
    /// For each step of the filter, the probes kept before it, and a bit for each that it kept.
    marks: Vec<[u32; 2]>,
}

impl Probes {
    pub fn clear(&mut self) {
        self.diagonals.clear();
        self.codes.clear();
        self.ends.clear();
    }

    #[inline(always)]
    pub fn add_base(&mut self, placements: &[Placement]) {
        self.diagonals.extend(placements.iter().map(|placement| placement.diagonals));
        self.codes.extend(placements.iter().copied().map(Code::from));
        self.ends.push(self.codes.len() as u32);
    }

    /// The filter reads and writes whole steps.
    pub fn make_room(&mut self, len: usize) -> Result<(), Error> {
        grow(&mut self.diagonals, len + 2 * STRIDE, Diagonals::NONE)?;
        grow(&mut self.codes, len + 2 * STRIDE, Code::default())?;
        grow(&mut self.marks, len / STRIDE + 1, [0; 2])
    }

    pub fn len(&self) -> usize {
        self.ends.last().map_or(0, |&end| end as usize)
    }

    /// Becomes the probes of `all` that spare `queens`. Their diagonals are only copied if `DEEPER`.
    ///
    /// ```text
    /// for probe in all: if probe.diagonals & queens == 0: push(probe)
    /// ```
    #[inline(always)]
    pub fn filter<S: Simd, const DEEPER: bool>(&mut self, simd: S, all: &Self, queens: Diagonals) {
        debug_assert!(self.codes.len() >= all.len() + 2 * STRIDE && all.codes.len() >= all.len() + STRIDE);
        let queens = simd.load(&[queens; STRIDE]);
        let steps = all.diagonals.as_chunks::<STRIDE>().0.iter().zip(all.codes.as_chunks::<STRIDE>().0);
        let (kept_diagonals, kept_codes) = (&mut self.diagonals[..], &mut self.codes[..]);
        let mut kept = 0;
        for ((diagonals, codes), mark) in steps.zip(&mut self.marks[..all.len() / STRIDE + 1]) {
            *mark = [kept as u32, 0];
            for part in 0..STRIDE * 8 / S::BYTES {
                let first = part * S::BYTES / 8;
                let diagonals = simd.load(&diagonals[first..]);
                let spared = simd.disjoint_u64(diagonals, queens);
                simd.store(simd.pack_u64(simd.load(&codes[first..]), spared), &mut kept_codes[kept..]);
                if DEEPER {
                    simd.store(simd.pack_u64(diagonals, spared), &mut kept_diagonals[kept..]);
                }
                kept += spared.count_ones() as usize;
                mark[1] |= u32::from(spared) << first;
            }
        }
        self.ends.resize(all.ends.len(), 0);
        for (kept_end, &end) in self.ends.iter_mut().zip(&all.ends) {
            let [before, bits] = self.marks[end as usize / STRIDE];
            *kept_end = before + (bits & ((1 << (end as usize % STRIDE)) - 1)).count_ones();
        }
    }

    /// Lists a run for each base, after `skipped` of its probes, and returns whether any has more. They go by
    /// length, which makes the sweep's loops predictable.
    #[inline(always)]
    pub fn runs(&self, skipped: usize, unsorted: &mut Vec<Run>, runs: &mut Vec<Run>) -> bool {
        let mut next = [0u16; LONGEST_RUN + 1];
        let mut start = 0;
        let mut longest = 0;
        unsorted.clear();
        unsorted.extend(self.ends.iter().enumerate().map(|(base, &end)| {
            let start = end.min(std::mem::replace(&mut start, end) + skipped as u32);
            let len = LONGEST_RUN.min((end - start) as usize);
            longest = longest.max(end - start);
            next[len] += 1;
            Run { start, len: len as u8, base: base as u8 }
        }));
        let mut before = 0;
        for next in &mut next[..=LONGEST_RUN.min(longest as usize)] {
            before += std::mem::replace(next, before);
        }
        runs.resize(unsorted.len(), Run::default());
        for run in unsorted {
            let next = &mut next[usize::from(run.len) % (LONGEST_RUN + 1)];
            runs[usize::from(*next)] = *run;
            *next += 1;
        }
        longest as usize > LONGEST_RUN
    }
}
