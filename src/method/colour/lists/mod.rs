//! Lists of partial placements, grown a row at a time: the multiplier's way with all but small tables.
//!
//! This file stores one colour's `table`s and streams the other's past them. `fill` does a
//! band of bases by a job's `course`: it walks the `tree` of rows, grows the lists with `filter`, thins
//! them with `prune`, and has `finish` count the last two rows into `counters`. `deal` lets bases share a slab.

mod counters;
mod course;
mod deal;
mod fill;
mod filter;
mod finish;
mod prune;
mod table;
mod tree;

use super::aligned::Aligned;
use super::job::{Join, Match, Pairing, Product, Stream};
use super::shape::Shape;
use super::tuning::ListTuning;
use crate::Error;
use crate::method::pace::Pace;
use crate::simd::{Simd, vectorised};
use course::Course;
pub use deal::Tags;
use fill::Filler;
use std::sync::Mutex;
use table::{Layout, Peak, Table};

pub struct Lists<S: Simd> {
    hand: Hand<S>,
    /// The counts of all the stored jobs.
    stored: Aligned<u16>,
}

/// What each thread of a job works in.
struct Hand<S: Simd> {
    simd: S,
    filler: Filler<S>,
    /// The streamed counts of one band.
    rows: Aligned<u16>,
    layout: Layout,
    matches: Vec<Match>,
}

impl<S: Simd> Lists<S> {
    pub fn new(simd: S) -> Self {
        Self { hand: Hand::new(simd), stored: Aligned::default() }
    }

    /// There is a shape and a tuning for each of the product's jobs.
    pub fn sums(
        &mut self,
        product: &Product,
        shapes: &[Shape],
        tunings: &[ListTuning],
        pace: &mut Pace,
    ) -> Result<Vec<u128>, Error> {
        let course = |((job, shape), &tuning)| Course::new(job, shape, tuning);
        let mut courses: Vec<Course> = product.jobs().zip(shapes).zip(tunings).map(course).collect();
        let streamed = courses.split_off(product.stored.len());
        let total: f64 = tunings.iter().map(|tuning| tuning.cycles).sum();
        let mut layouts: Vec<Layout> = courses.iter().map(|_| Layout::default()).collect();
        let len = courses
            .iter()
            .zip(&mut layouts)
            .fold(0, |start, (course, layout)| layout.set(course, course.bands(), start));
        if len > self.stored.len() {
            pace.thinning.shared(usize::MAX, || self.stored.reset(len))?;
        }
        let mut done = 0.0;
        let mut shares = |course: &Course| {
            let share = course.tuning.cycles / total;
            done += share;
            (done - share, share)
        };
        let mut start = 0;
        for (course, layout) in courses.iter().zip(&mut layouts) {
            let (done, share) = shares(course);
            layout.peak = pace.part(done, share, |pace| self.store(course, &mut start, pace))?;
        }
        let sum = |(course, stream): (&Course, &Stream)| {
            let (done, share) = shares(course);
            pace.part(done, share, |pace| self.stream(course, &stream.pairing, &layouts, pace))
        };
        streamed.iter().zip(&product.streams).map(sum).collect()
    }

    /// Fills the stored counts from `start` on, and moves it to their end.
    fn store(&mut self, course: &Course, start: &mut usize, pace: &mut Pace) -> Result<Peak, Error> {
        let mut rest = &mut self.stored[*start..];
        let parts = course.bands().map(|band| {
            let len = band.bases.len() * course.row_len(band);
            *start += len;
            (band, *start - len, rest.split_off_mut(..len).expect("laid out for these bands"))
        });
        let cancel = pace.cancel;
        let peaks = self.hand.share_out(parts.collect(), pace, |hand, (band, start, counts)| {
            Ok((start, hand.filler.fill(course, band, counts, cancel)?))
        })?;
        let mut peak = Peak::default();
        peaks.into_iter().for_each(|(start, part)| peak.add(start, part));
        Ok(peak)
    }

    fn stream(
        &mut self,
        course: &Course,
        pairing: &Pairing,
        layouts: &[Layout],
        pace: &mut Pace,
    ) -> Result<u128, Error> {
        let join: &dyn Join = match pairing {
            Pairing::Crosswise(join) => join,
            Pairing::Any(join) => *join,
        };
        let counts = &self.stored[..];
        let cancel = pace.cancel;
        let sums = self.hand.share_out(course.bands().collect(), pace, |hand, band| {
            let Hand { simd, filler, rows, layout, matches } = hand;
            let len = layout.set(course, [band].into_iter(), 0);
            if len > rows.len() {
                rows.reset(len)?;
            }
            layout.peak = filler.fill(course, band, &mut rows[..len], cancel)?;
            let streamed = Table { counts: rows, layout };
            let mut sum = 0;
            for &base in band.bases {
                join.matches(base, matches, &mut |matches, factors| {
                    for (step, layout) in layouts.iter().enumerate() {
                        let first_term = step * layout.terms;
                        let stored = Table { counts, layout };
                        let sums =
                            vectorised!(simd, streamed.dot(*simd, base as u32, first_term, &stored, matches));
                        sum += sums
                            .iter()
                            .zip(factors)
                            .map(|(sum, factor)| sum * u128::from(factor))
                            .sum::<u128>();
                    }
                });
            }
            Ok(sum)
        })?;
        Ok(sums.into_iter().sum())
    }
}

impl<S: Simd> Hand<S> {
    fn new(simd: S) -> Self {
        Self {
            simd,
            filler: Filler::new(simd),
            rows: Aligned::default(),
            layout: Layout::default(),
            matches: vec![],
        }
    }

    /// Does the items, with as many other threads of the pool as `pace` allows and are idle.
    /// The results come in any order.
    fn share_out<T: Send, R: Send>(
        &mut self,
        items: Vec<T>,
        pace: &mut Pace,
        work: impl Fn(&mut Self, T) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let Pace { report, thinning, threads, .. } = pace;
        let simd = self.simd;
        thinning.run(items, |items| {
            let count = items.len();
            let queue = Mutex::new(items.into_iter().enumerate());
            let next = || queue.lock().expect("nothing panics under this lock").next();
            let mut own = || {
                let item =
                    |(index, item)| work(self, item).inspect(|_| report((index + 1) as f64 / count as f64));
                std::iter::from_fn(next).map(item).collect()
            };
            let help = || {
                let mut hand = None;
                let item = |(_, item)| work(hand.get_or_insert_with(|| Self::new(simd)), item);
                std::iter::from_fn(next).map(item).collect()
            };
            let mut theirs: Vec<Result<Vec<R>, Error>> =
                (1..count.min(*threads)).map(|_| Ok(vec![])).collect();
            if theirs.is_empty() {
                return own();
            }
            let ours = rayon::in_place_scope(|scope| {
                theirs.iter_mut().for_each(|results| scope.spawn(|_| *results = help()));
                own()
            });
            let all: Result<Vec<Vec<R>>, Error> = theirs.into_iter().chain([ours]).collect();
            all.map(|all| all.into_iter().flatten().collect())
        })
    }
}
