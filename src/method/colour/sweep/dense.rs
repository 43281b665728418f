//! Where hits are common: counting them four lanes at a time, for all the probes of a base together.

use super::BAND;
use super::probes::{Code, Probes};
use super::slots::Filled;
use crate::simd::Simd;

/// A probe adds up to four to a byte, so a run has no more than this.
pub const LONGEST_RUN: usize = 63;

/// By quad and base, the hits of a slab. The bases lie side by side for each vector of quads, so that the fold
/// reads them in order.
pub struct Hits<S: Simd> {
    /// By vector of the slab, by nibble and by base.
    vectors: Box<[[[S::Vector; BAND + 4]; 2]; 4]>,
    pub bases: usize,
}

impl<S: Simd> Hits<S> {
    /// For each base, those of sixteen quads from `first` on: which of its vector's pieces, and the vectors.
    /// They are padded with zeros to a whole vector of bases.
    #[inline(always)]
    pub fn of_quads(&self, first: usize) -> (usize, &[S::Vector]) {
        let byte = first / 64 * 32 + first % 32;
        (
            byte % S::BYTES / 16,
            &self.vectors[byte / S::BYTES][first / 32 % 2][..self.bases.next_multiple_of(S::BYTES)],
        )
    }
}

/// Some probes of one base.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct Run {
    start: u32,
    len: u8,
    base: u8,
}

pub struct Dense<S: Simd> {
    unsorted: Vec<Run>,
    runs: Vec<Run>,
    hits: Hits<S>,
}

impl<S: Simd> Dense<S> {
    pub fn new() -> Self {
        Self { unsorted: vec![], runs: vec![], hits: Hits { vectors: bytemuck::zeroed_box(), bases: 0 } }
    }

    /// Lists a run for each base, after `skipped` of its probes, and returns whether any has more. They go by
    /// length, which makes the loops predictable.
    #[inline(always)]
    pub fn list_runs(&mut self, probes: &Probes, skipped: usize) -> bool {
        let mut start = 0;
        let mut longest = 0;
        self.unsorted.clear();
        self.unsorted.extend(probes.ends.iter().enumerate().map(|(base, &end)| {
            let start = end.min(std::mem::replace(&mut start, end) + skipped as u32);
            longest = longest.max(end - start);
            Run { start, len: LONGEST_RUN.min((end - start) as usize) as u8, base: base as u8 }
        }));
        let mut next = [0u16; LONGEST_RUN + 1];
        in_fours(&self.unsorted, |run| next[usize::from(run.len) % (LONGEST_RUN + 1)] += 1);
        let mut before = 0;
        for singles in 0..3 {
            for next in next[..=LONGEST_RUN.min(longest as usize)].iter_mut().skip(singles).step_by(3) {
                before += std::mem::replace(next, before);
            }
        }
        let bases = self.unsorted.len();
        if bases != self.runs.len() {
            self.runs.resize(bases, Run::default());
            self.hits.bases = bases;
            for hits in self.hits.vectors.as_flattened_mut() {
                bytemuck::fill_zeroes(&mut hits[bases..bases.next_multiple_of(S::BYTES)]);
            }
        }
        let runs = &mut self.runs[..];
        in_fours(&self.unsorted, |run| {
            let next = &mut next[usize::from(run.len) % (LONGEST_RUN + 1)];
            runs[usize::from(std::mem::replace(next, *next + 1))] = run;
        });
        longest as usize > LONGEST_RUN
    }

    /// The hits of the first `WIDTH` bytes of a slab.
    ///
    /// ```text
    /// for run in runs: for probe in run:
    ///     spared = slot[probe's rows 0, 1] & slot[rows 2, 3] & ...
    ///     for quad in 0..QUADS: hits[run.base][quad] += popcount(spared[quad])
    /// ```
    #[inline(always)]
    pub fn count<const PAIRS: usize, const WIDTH: usize>(
        &mut self,
        simd: S,
        slots: Filled,
        codes: &[Code],
    ) -> &Hits<S> {
        let parts = WIDTH.div_ceil(S::BYTES);
        let hits = &mut *self.hits.vectors;
        for &Run { start, len, base } in &self.runs {
            debug_assert!(usize::from(len) <= LONGEST_RUN);
            let mut sums = [[simd.zero(); 2]; 4];
            let mut codes = &codes[start as usize..][..len.into()];
            // Counting nibbles is dear, so a full adder turns three probes into two counts.
            while let [a, b, c, rest @ ..] = codes {
                for (part, sums) in sums[..parts].iter_mut().enumerate() {
                    let a = slots.spared::<S, PAIRS>(simd, a, part);
                    let b = slots.spared::<S, PAIRS>(simd, b, part);
                    let c = slots.spared::<S, PAIRS>(simd, c, part);
                    let either = simd.xor(a, b);
                    add_quads::<S, false>(simd, sums, simd.xor(either, c));
                    add_quads::<S, true>(simd, sums, simd.or(simd.and(a, b), simd.and(either, c)));
                }
                codes = rest;
            }
            for code in codes {
                for (part, sums) in sums[..parts].iter_mut().enumerate() {
                    add_quads::<S, false>(simd, sums, slots.spared::<S, PAIRS>(simd, code, part));
                }
            }
            for (sums, hits) in sums[..parts].iter().zip(&mut *hits) {
                hits[0][usize::from(base)] = sums[0];
                hits[1][usize::from(base)] = sums[1];
            }
        }
        &self.hits
    }
}

#[inline(always)]
fn add_quads<S: Simd, const TWICE: bool>(simd: S, sums: &mut [S::Vector; 2], lanes: S::Vector) {
    let low_nibbles = simd.load(&[15u8; 64]);
    for (sum, nibbles) in sums.iter_mut().zip([lanes, simd.shift_right_u64(lanes, 4)]) {
        let quads = simd.and(nibbles, low_nibbles);
        *sum = simd.add_u8(*sum, if TWICE { simd.twice_popcount_u8(quads) } else { simd.popcount_u8(quads) });
    }
}

/// Some CPUs hold a load back until they know where every earlier store goes, so this loads ahead.
#[inline(always)]
fn in_fours(runs: &[Run], mut visit: impl FnMut(Run)) {
    let (fours, rest) = runs.as_chunks::<4>();
    fours.iter().for_each(|&four| four.into_iter().for_each(&mut visit));
    rest.iter().copied().for_each(visit);
}
