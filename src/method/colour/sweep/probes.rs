//! The sweep's probes: the seeds of a band in order of base, and the filter that thins them for a head.

use super::listing::Listing;
use crate::Error;
use crate::error::grow;
use crate::method::colour::quarter::Diagonals;
use crate::simd::Simd;
use std::ops::Range;

/// The filter takes this many probes a step.
const STRIDE: usize = 16;

/// A placement's columns, in the form of its slots, and a probe's base. The codes of its queens add up to it by OR.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(8))]
pub struct Code {
    /// Where the slots of its first pairs of rows start among their pair's, in units of eight bytes, which an x86 address scales for free.
    starts: [u16; Code::PAIRS - 1],
    /// The columns of its last pair.
    last: u8,
    base: u8,
}

impl Code {
    pub const PAIRS: usize = 4;

    /// By row and column.
    pub const QUEENS: [[Self; 16]; 2 * Self::PAIRS] = {
        let mut codes = [[Self { starts: [0; _], last: 0, base: 0 }; 16]; _];
        let mut square = 0;
        while square < 16 * 2 * Self::PAIRS {
            let row = square / 16;
            let column = square % 16;
            let slot = Self::slot(0, if row % 2 == 0 { [column, 0] } else { [0, column] });
            if row / 2 < Self::PAIRS - 1 {
                codes[row][column].starts[row / 2] = 8 * slot as u16;
            } else {
                codes[row][column].last = slot as u8;
            }
            square += 1;
        }
        codes
    };

    /// Four bits for each of the first two rows.
    #[inline(always)]
    pub fn columns(&self) -> usize {
        usize::from(self.starts[0] / 8)
    }

    /// Most boards use only some of the columns. The gap between pairs lets their slots fall in different sets of the cache.
    pub const fn slot(pair: usize, columns: [usize; 2]) -> usize {
        (256 + 5) * pair + 16 * columns[1] + columns[0]
    }

    /// In bytes.
    #[inline(always)]
    pub fn start(&self, pair: usize) -> usize {
        let within =
            self.starts.get(pair).map_or(64 * usize::from(self.last), |&start| 8 * usize::from(start));
        64 * Self::slot(pair, [0, 0]) + within
    }

    #[inline(always)]
    pub fn base(&self) -> usize {
        self.base.into()
    }
}

#[derive(Default)]
pub struct Probes {
    diagonals: Vec<Diagonals>,
    codes: Vec<Code>,
    /// Those two lists have stale entries from here on.
    len: usize,
    /// By base, where its probes end.
    pub ends: Vec<u32>,
    /// For each step of the filter, the probes kept before it, and a bit for each that it kept.
    marks: Vec<[u32; 2]>,
}

impl Probes {
    /// Becomes those of some of a listing's sets.
    #[inline(always)]
    pub fn take(&mut self, listing: &Listing, bases: Range<usize>) {
        self.diagonals.clear();
        self.codes.clear();
        self.ends.clear();
        for (base, set) in bases.enumerate() {
            let list = listing.of_set(set);
            self.diagonals.extend(&listing.diagonals[list.clone()]);
            self.codes.extend(listing.codes[list].iter().map(|&code| Code { base: base as u8, ..code }));
            self.ends.push(self.codes.len() as u32);
        }
        self.len = self.codes.len();
    }

    /// The filter reads and writes whole steps.
    pub fn make_room(&mut self, len: usize) -> Result<(), Error> {
        grow(&mut self.diagonals, len + 2 * STRIDE, Diagonals::NONE)?;
        grow(&mut self.codes, len + 2 * STRIDE, Code::default())?;
        grow(&mut self.marks, len / STRIDE + 1, [0; 2])
    }

    pub fn codes(&self) -> &[Code] {
        &self.codes[..self.len]
    }

    /// Becomes the probes of `all` that spare `queens`. Their diagonals are only copied if `DEEPER`,
    /// and `ends` is left to `find_ends`.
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
        self.len = self.kept_before(all.len as u32) as usize;
    }

    /// Sets `ends`, after filtering `all`.
    #[inline(always)]
    pub fn find_ends(&mut self, all: &Self) {
        let mut ends = std::mem::take(&mut self.ends);
        ends.resize(all.ends.len(), 0);
        for (kept_end, &end) in ends.iter_mut().zip(&all.ends) {
            *kept_end = self.kept_before(end);
        }
        self.ends = ends;
    }

    #[inline(always)]
    fn kept_before(&self, place: u32) -> u32 {
        let [before, bits] = self.marks[place as usize / STRIDE];
        before + (bits & ((1 << (place as usize % STRIDE)) - 1)).count_ones()
    }
}
