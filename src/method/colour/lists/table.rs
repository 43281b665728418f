//! Counts by base, target and term, and their dot product.

use super::course::{Band, Course};
use crate::method::colour::job::{MOST_TERMS, Match};
use crate::simd::{Simd, vectorised};
use std::collections::BTreeMap;
use std::ops::AddAssign;

/// A count that reaches this stays there. Its exact value is kept aside.
pub const SATURATED: u16 = u16::MAX;

/// How far ahead of the dot product the cells are asked for.
const LOOKAHEAD: usize = 24;

/// What is known of the largest counts.
#[derive(Default)]
pub struct Peak {
    /// No count is above this.
    pub most: u16,
    /// By their place in the counts, the exact values of those that are saturated.
    pub exact: BTreeMap<usize, u128>,
}

impl Peak {
    /// Takes in that of some counts which begin at `start`.
    pub fn add(&mut self, start: usize, other: Self) {
        self.most = self.most.max(other.most);
        self.exact.extend(other.exact.into_iter().map(|(place, count)| (start + place, count)));
    }
}

/// Where a job's counts lie in a buffer.
#[derive(Default)]
pub struct Layout {
    /// By base, where its counts start. They go by target and then by term.
    starts: Vec<usize>,
    pub terms: usize,
    pub peak: Peak,
}

impl Layout {
    /// Places some bands one after another from `start` on, and returns where they end.
    pub fn set<'a>(
        &mut self,
        course: &Course,
        bands: impl Iterator<Item = Band<'a>>,
        mut start: usize,
    ) -> usize {
        self.terms = course.job.terms.len();
        self.starts.resize(course.job.bases.len(), 0);
        for band in bands {
            for &base in band.bases {
                self.starts[base] = start;
                start += course.row_len(band);
            }
        }
        start
    }
}

#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub counts: &'a [u16],
    pub layout: &'a Layout,
}

impl Table<'_> {
    #[inline(always)]
    fn place(&self, base: u32, target: u32) -> usize {
        self.layout.starts[base as usize] + target as usize * self.layout.terms
    }

    fn exact(&self, place: usize) -> u128 {
        match self.counts[place] {
            SATURATED => self.layout.peak.exact[&place],
            count => count.into(),
        }
    }

    /// By term of `stored`, the sum over `matches` of its count times that of `base` here, whose terms
    /// are taken from `first_term` on.
    #[inline(always)]
    pub fn dot<S: Simd>(
        &self,
        simd: S,
        base: u32,
        first_term: usize,
        stored: &Self,
        matches: &[Match],
    ) -> [u128; MOST_TERMS] {
        let [own, other] = [self, stored].map(|table| table.layout.peak.most);
        let fits_32_bits = u64::from(own) * u64::from(other) * matches.len() as u64 <= u32::MAX.into();
        let is_small = own.max(other) < SATURATED;
        match stored.layout.terms {
            16 if is_small && fits_32_bits => {
                self.small_dot::<S, u32, 16>(simd, base, first_term, stored, matches)
            }
            16 if is_small => self.small_dot::<S, u64, 16>(simd, base, first_term, stored, matches),
            8 if is_small => self.small_dot::<S, u64, 8>(simd, base, first_term, stored, matches),
            terms => {
                let mut sums = [0; MOST_TERMS];
                for found in matches {
                    let own = self.place(base, found.target) + first_term;
                    let other = stored.place(found.stored_base, found.stored_target);
                    for (term, sum) in sums[..terms].iter_mut().enumerate() {
                        *sum += self.exact(own + term) * stored.exact(other + term);
                    }
                }
                sums
            }
        }
    }

    /// Products are below 2³², and there are fewer than 2³² matches, so 64 bits hold any sum.
    #[inline(always)]
    fn small_dot<S: Simd, Sum: Copy + From<u32> + Into<u128> + AddAssign, const TERMS: usize>(
        &self,
        simd: S,
        base: u32,
        first_term: usize,
        stored: &Self,
        matches: &[Match],
    ) -> [u128; MOST_TERMS] {
        let own = &self.counts[self.place(base, 0) + first_term..];
        // A call of its own keeps the sums in wide vectors.
        let sums = vectorised!(simd, {
            let mut sums = [Sum::from(0); TERMS];
            let (terms, starts, counts) = (self.layout.terms, &stored.layout.starts[..], stored.counts);
            let places = |found: &Match| {
                [
                    found.target as usize * terms,
                    starts[found.stored_base as usize] + found.stored_target as usize * TERMS,
                ]
            };
            for (index, found) in matches.iter().enumerate() {
                if let Some([ours, theirs]) = matches.get(index + LOOKAHEAD).map(places) {
                    simd.prefetch(own.as_ptr().wrapping_add(ours));
                    simd.prefetch(counts.as_ptr().wrapping_add(theirs));
                }
                let [ours, theirs] = places(found);
                let (own, other) = (&own[ours..][..TERMS], &counts[theirs..][..TERMS]);
                for term in 0..TERMS {
                    sums[term] += Sum::from(u32::from(own[term]) * u32::from(other[term]));
                }
            }
            sums
        });
        std::array::from_fn(|term| sums.get(term).map_or(0, |&sum| sum.into()))
    }
}
