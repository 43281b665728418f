//! The sweep's probes: the seeds of a band in order of base, and the filter that thins them for a head.

use super::BAND;
use super::code::Code;
use super::listing::Listing;
use crate::Error;
use crate::error::grow;
use crate::method::colour::aligned::Aligned;
use crate::method::colour::quarter::Diagonals;
use crate::simd::Simd;
use std::ops::Range;

/// The filter takes this many probes a step.
const STRIDE: usize = 16;

/// The probes are followed by the recipes of their slots, which a head thins in the same way.
#[derive(Default)]
pub struct Probes {
    diagonals: Aligned<Diagonals>,
    codes: Aligned<Code>,
    /// Where the recipes start, and where the stale entries do.
    probes: usize,
    len: usize,
    pub bases: usize,
    /// By base, where its probes start. Those after the last base have none.
    pub bounds: Vec<u32>,
    /// For each step of the filter, the probes kept before it, and a bit for each that it kept.
    marks: Vec<[u32; 2]>,
}

impl Probes {
    /// For this many probes and recipes. The filter reads and writes whole steps.
    pub fn make_room(&mut self, len: usize) -> Result<(), Error> {
        if len + 2 * STRIDE > self.diagonals.len().min(self.codes.len()) {
            self.diagonals.reset(2 * (len + STRIDE))?;
            self.codes.reset(2 * (len + STRIDE))?;
        }
        grow(&mut self.marks, len / STRIDE + 1, [0; 2])
    }

    /// Becomes those of some of a listing's sets.
    #[inline(always)]
    pub fn take(&mut self, listing: &Listing, bases: Range<usize>, recipes: &[(Diagonals, Code)]) {
        let all = listing.of_sets(bases.clone());
        self.bases = bases.len();
        self.probes = all.len();
        self.len = all.len() + recipes.len();
        self.bounds.splice(.., [0]);
        self.diagonals[..all.len()].copy_from_slice(&listing.diagonals[all.clone()]);
        for (base, set) in bases.enumerate() {
            let list = listing.of_sets(set..set + 1);
            self.bounds.push((list.end - all.start) as u32);
            let codes = self.codes[list.start - all.start..].iter_mut();
            codes.zip(&listing.codes[list]).for_each(|(own, code)| *own = code.with_base(base));
        }
        self.bounds.resize(BAND + 1, self.probes as u32);
        for (place, &recipe) in (self.probes..).zip(recipes) {
            (self.diagonals[place], self.codes[place]) = recipe;
        }
    }

    pub fn codes(&self) -> &[Code] {
        &self.codes[..self.probes]
    }

    pub fn recipes(&self) -> &[Code] {
        &self.codes[self.probes..self.len]
    }

    /// Becomes the probes of `all` that spare `queens`. Their diagonals are only copied if `DEEPER`,
    /// and `bounds` is left to `find_bounds`.
    ///
    /// ```text
    /// for probe in all: if probe.diagonals & queens == 0: push(probe)
    /// ```
    #[inline(always)]
    pub fn filter<S: Simd, const DEEPER: bool>(&mut self, simd: S, all: &Self, queens: Diagonals) {
        debug_assert!(self.codes.len() >= all.len + 2 * STRIDE && all.codes.len() >= all.len + STRIDE);
        let queens = simd.load(&[queens; STRIDE]);
        let steps = all.diagonals.as_chunks::<STRIDE>().0.iter().zip(all.codes.as_chunks::<STRIDE>().0);
        let kept_diagonals = &mut self.diagonals[..];
        let kept_codes = &mut self.codes[..];
        let elements = S::BYTES / size_of::<Diagonals>();
        let mut kept = 0;
        for ((diagonals, codes), mark) in steps.zip(&mut self.marks[..all.len / STRIDE + 1]) {
            let mut packed = [([simd.zero(); 2], 0); STRIDE / 2];
            let packed = &mut packed[..STRIDE / elements];
            let mut bits = 0;
            for (part, packed) in packed.iter_mut().enumerate() {
                let diagonals = simd.load(&diagonals[part * elements..]);
                let spared = simd.disjoint_u64(diagonals, queens);
                let codes = simd.load(&codes[part * elements..]);
                *packed =
                    ([simd.pack_u64(codes, spared), simd.pack_u64(diagonals, spared)], u32::count_ones(bits));
                bits |= u32::from(spared) << (part * elements);
            }
            let room = &mut kept_codes[kept..][..STRIDE];
            packed.iter().for_each(|&([codes, _], at)| simd.store(codes, &mut room[at as usize..]));
            if DEEPER {
                let room = &mut kept_diagonals[kept..][..STRIDE];
                packed
                    .iter()
                    .for_each(|&([_, diagonals], at)| simd.store(diagonals, &mut room[at as usize..]));
            }
            *mark = [kept as u32, bits];
            kept += bits.count_ones() as usize;
        }
        self.probes = self.kept_before(all.probes as u32) as usize;
        self.len = self.kept_before(all.len as u32) as usize;
    }

    /// Sets `bounds`, after filtering `all`.
    #[inline(always)]
    pub fn find_bounds(&mut self, all: &Self) {
        self.bases = all.bases;
        let mut bounds = std::mem::take(&mut self.bounds);
        bounds.clear();
        bounds.extend(all.bounds[..self.bases].iter().map(|&bound| self.kept_before(bound)));
        bounds.resize(BAND + 1, self.probes as u32);
        self.bounds = bounds;
    }

    #[inline(always)]
    fn kept_before(&self, place: u32) -> u32 {
        let [before, bits] = self.marks[place as usize / STRIDE];
        before + (bits & ((1 << (place as usize % STRIDE)) - 1)).count_ones()
    }
}
