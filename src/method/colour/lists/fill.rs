//! Filling the tables of a band of bases.

use super::counters::Counters;
use super::course::{Band, Course};
use super::deal::{Dealer, Tags};
use super::filter::Level;
use super::finish::Finisher;
use super::prune::{FEWEST_ROWS, Tally, prune};
use super::table::{Peak, SATURATED};
use super::tree::Node;
use crate::method::colour::job::Job;
use crate::method::colour::planes::{Planes, slab_len};
use crate::method::colour::quarter::{Diagonals, Packed};
use crate::simd::{Simd, vectorised};
use crate::{Cancel, Error};
use std::collections::BTreeMap;

/// One thread's working memory.
pub struct Filler<S: Simd> {
    simd: S,
    /// The placements of the first quarter.
    seeds: Vec<Diagonals>,
    /// By the number of queens in the second quarter.
    levels: Vec<Level>,
    /// The most placements that a level has held in this pass.
    longest: usize,
    /// By size and set, the columns that may follow it: for this band, if its job looks ahead.
    onward: Vec<Vec<Packed>>,
    planes: Box<Planes<S>>,
    dealer: Dealer<S>,
    finisher: Finisher<S>,
    counters: Counters,
}

impl<S: Simd> Filler<S> {
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            seeds: vec![],
            levels: (0..Packed::CAPACITY / 2).map(|_| Level::default()).collect(),
            longest: 0,
            onward: vec![],
            planes: Box::new(Planes::new(simd)),
            dealer: Dealer::new(simd),
            finisher: Finisher::new(simd),
            counters: Counters::default(),
        }
    }

    /// Sets the rows of a band, and says how large their counts are.
    pub fn fill(
        &mut self,
        course: &Course,
        band: Band,
        rows: &mut [u16],
        cancel: &Cancel,
    ) -> Result<Peak, Error> {
        let Course { job, row_sets, .. } = *course;
        let simd = self.simd;
        let tags = Tags { bases: course.tuning.bases };
        cancel.check()?;
        let Some(tree) = &course.tree else {
            rows.fill(SATURATED);
            return recount(job, band, rows, cancel);
        };
        self.counters.reset::<S>(tags.bases, band.reach, row_sets)?;
        self.onward = if course.tuning.looks_ahead { job.lattice.onward(band.reach) } else { vec![] };
        self.seeds.clear();
        for (index, &base) in band.bases.iter().enumerate() {
            let first = self.seeds.len();
            course.placer.place(job.bases[base].columns, &mut self.seeds);
            self.seeds[first..].iter_mut().for_each(|seed| *seed = *seed | tags.tag(index));
        }
        self.grow_in_passes(course, tree, band.reach, cancel)?;
        let most = vectorised!(simd, {
            self.counters.gather(simd, &course.sources, rows);
            rows.iter().fold(0, |most, &count| most.max(count))
        });
        if most == SATURATED {
            recount(job, band, rows, cancel)
        } else {
            Ok(Peak { most, ..Peak::default() })
        }
    }

    /// Takes as many seeds at a time as keep the lists within their limit, judging by the passes so far.
    fn grow_in_passes(
        &mut self,
        course: &Course,
        tree: &Node,
        reach: usize,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        let mut growth = course.tuning.growth;
        let mut done = 0;
        while done < self.seeds.len() {
            let left = self.seeds.len() - done;
            let passes = (left as f64 * growth / course.tuning.most_held as f64).ceil().max(1.0);
            let pass = left.div_ceil(passes as usize);
            self.levels[0].clear();
            self.levels[0].extend(&self.seeds[done..][..pass])?;
            if course.job.lattice.size() > 2 {
                self.levels[0].close()?;
            }
            self.longest = 0;
            self.descend(course, tree, 0, reach, cancel)?;
            growth = (growth + self.longest as f64 / pass as f64) / 2.0;
            done += pass;
        }
        Ok(())
    }

    /// Goes on from a node whose lists are those of level `depth`.
    fn descend(
        &mut self,
        course: &Course,
        node: &Node,
        depth: usize,
        reach: usize,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        let Job { n, lattice, second_rows, .. } = course.job;
        let simd = self.simd;
        if depth + 2 == lattice.size() {
            self.finisher.begin(lattice.finishes(0, reach), &self.counters);
            return self.finish(course, node, depth);
        }
        if depth + 3 == lattice.size() {
            // The last lists are the most, so each is counted as soon as it is made.
            for set in 0..lattice.sets(depth + 1, reach) {
                cancel.check()?;
                vectorised!(simd, self.finisher.begin(lattice.finishes(set, reach), &self.counters));
                for branch in &node.branches {
                    let [parents, list] = &mut self.levels[depth..depth + 2] else { unreachable!() };
                    list.clear();
                    vectorised!(
                        simd,
                        list.add_queen(
                            simd,
                            parents,
                            lattice.links(depth + 1, set),
                            &second_rows[branch.row]
                        )
                    )?;
                    self.finish(course, &branch.below, depth + 1)?;
                }
            }
            return Ok(());
        }
        for branch in &node.branches {
            cancel.check()?;
            let [parents, children] = &mut self.levels[depth..depth + 2] else { unreachable!() };
            children.clear();
            let certain = branch.below.certain.iter().map(|row| &second_rows[row]);
            let onward = self.onward.get(depth + 1).filter(|_| branch.below.certain.len() >= FEWEST_ROWS);
            let mut tally = Tally::default();
            vectorised!(simd, {
                for set in 0..lattice.sets(depth + 1, reach) {
                    children.add_queen(
                        simd,
                        parents,
                        lattice.links(depth + 1, set),
                        &second_rows[branch.row],
                    )?;
                    if let Some(onward) = onward.filter(|_| tally.should_prune(set)) {
                        tally.seen += children.open_len();
                        children.thin(slab_len::<S>(), |slabs| {
                            vectorised!(
                                simd,
                                prune(simd, &mut self.planes, slabs, *n, certain.clone(), onward[set])
                            )
                        })?;
                        tally.kept += children.open_len();
                    }
                    children.close()?;
                }
                Ok::<_, Error>(())
            })?;
            self.longest = self.longest.max(children.len());
            if children.len() > 0 {
                self.descend(course, &branch.below, depth + 1, reach, cancel)?;
            }
        }
        Ok(())
    }

    /// Counts the endings of the one list of level `depth`.
    fn finish(&mut self, course: &Course, node: &Node, depth: usize) -> Result<(), Error> {
        let simd = self.simd;
        let list = &mut self.levels[depth];
        if list.len() == 0 {
            return Ok(());
        }
        let Job { n, second_rows, .. } = course.job;
        if course.tuning.bases > 1 {
            let tags = Tags { bases: course.tuning.bases };
            for placements in list.padded(1)?.chunks(Dealer::<S>::MOST) {
                self.dealer.deal(simd, tags, placements, |slabs| {
                    self.finisher.count(simd, slabs, node, *n, second_rows, &mut self.counters)
                })?;
            }
        } else {
            let slabs = vectorised!(simd, list.padded(slab_len::<S>()))?;
            self.finisher.count(simd, slabs, node, *n, second_rows, &mut self.counters);
        }
        Ok(())
    }
}

/// Counts the saturated cells again.
#[cold]
fn recount(job: &Job, band: Band, rows: &mut [u16], cancel: &Cancel) -> Result<Peak, Error> {
    let terms = job.terms.len();
    let mut exact = BTreeMap::new();
    for (place, small) in rows.iter_mut().enumerate().filter(|(_, count)| **count == SATURATED) {
        cancel.check()?;
        let count =
            job.count(band.bases[place / terms / band.reach], place / terms % band.reach, place % terms);
        *small = count.try_into().unwrap_or(SATURATED);
        if *small == SATURATED {
            exact.insert(place, count);
        }
    }
    Ok(Peak { most: rows.iter().copied().max().unwrap_or(0), exact })
}
