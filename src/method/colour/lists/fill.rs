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
use crate::method::colour::lattice::Ways;
use crate::method::colour::planes::Planes;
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
    /// By branch, the list of one set of columns that lacks two.
    last_lists: Vec<Level>,
    /// The most placements that a level has held in this pass.
    longest: usize,
    /// By size and set, the columns that may follow it: for this band, if its job looks ahead.
    onward: Vec<Vec<Packed>>,
    planes: Box<Planes<S>>,
    ender: Ender<S>,
}

/// What takes a list that has two rows left to the counters.
struct Ender<S: Simd> {
    dealer: Dealer,
    finisher: Finisher<S>,
    counters: Counters,
}

impl<S: Simd> Filler<S> {
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            seeds: vec![],
            levels: (0..Packed::CAPACITY / 2).map(|_| Level::default()).collect(),
            last_lists: vec![],
            longest: 0,
            onward: vec![],
            planes: Box::new(Planes::new(simd)),
            ender: Ender {
                dealer: Dealer::default(),
                finisher: Finisher::new(simd),
                counters: Counters::default(),
            },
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
        self.ender.counters.reset::<S>(tags.bases, band.reach, row_sets)?;
        self.onward = if course.tuning.looks_ahead { job.lattice.onward(band.reach) } else { vec![] };
        self.seeds.clear();
        for (index, &base) in band.bases.iter().enumerate() {
            let first = self.seeds.len();
            course.placer.place(job.bases[base].columns, &mut self.seeds);
            self.seeds[first..].iter_mut().for_each(|seed| *seed = *seed | tags.tag(index));
        }
        self.grow_in_passes(course, tree, band.reach, cancel)?;
        let most = vectorised!(simd, self.ender.counters.gather(simd, &course.sources, rows));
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
            return self.ender.count(
                simd,
                course,
                &mut self.levels[depth],
                node,
                lattice.finishes().ways(0, reach),
            );
        }
        if depth + 3 == lattice.size() {
            return self.finish(course, node, depth, reach, cancel);
        }
        for branch in &node.branches {
            cancel.check()?;
            let [parents, children] = &mut self.levels[depth..depth + 2] else { unreachable!() };
            children.clear();
            let certain = branch.below.certain.iter().map(|row| &second_rows[row]);
            let onward = self.onward.get(depth + 1).filter(|_| branch.below.certain.len() >= FEWEST_ROWS);
            let mut tally = Tally::default();
            vectorised!(simd, {
                let sets = lattice.sets(depth + 1, reach);
                for set in 0..sets {
                    for [link, ahead] in lattice.links_and_ahead(depth + 1, set, sets) {
                        children.add_queen(simd, parents, link, Some(ahead), &second_rows[branch.row])?;
                    }
                    if let Some(onward) = onward.filter(|_| tally.should_prune(set)) {
                        tally.seen += children.open_len();
                        children.thin(S::BYTES, |slabs| {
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

    /// Goes on from a node that has three rows left. The last lists are the most, so each is counted as soon as it is made.
    fn finish(
        &mut self,
        course: &Course,
        node: &Node,
        depth: usize,
        reach: usize,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        let Job { lattice, second_rows, .. } = course.job;
        let simd = self.simd;
        let parents = &self.levels[depth];
        self.last_lists.resize_with(self.last_lists.len().max(node.branches.len()), Level::default);
        let lists = &mut self.last_lists[..node.branches.len()];
        let sets = lattice.sets(depth + 1, reach);
        for set in 0..sets {
            cancel.check()?;
            lists.iter_mut().for_each(Level::clear);
            vectorised!(simd, {
                for [link, ahead] in lattice.links_and_ahead(depth + 1, set, sets) {
                    let mut ahead = Some(ahead);
                    for (list, branch) in lists.iter_mut().zip(&node.branches) {
                        list.add_queen(simd, parents, link, ahead.take(), &second_rows[branch.row])?;
                    }
                }
                Ok::<_, Error>(())
            })?;
            if lists.iter().any(|list| list.len() > 0) {
                let ways = vectorised!(simd, lattice.finishes().ways(set, reach));
                for (list, branch) in lists.iter_mut().zip(&node.branches) {
                    self.ender.count(simd, course, list, &branch.below, ways)?;
                }
            }
        }
        Ok(())
    }
}

impl<S: Simd> Ender<S> {
    /// Counts a node's endings in the open list of a level.
    fn count(
        &mut self,
        simd: S,
        course: &Course,
        list: &mut Level,
        node: &Node,
        ways: Ways,
    ) -> Result<(), Error> {
        let mut count = |slabs: &[Diagonals]| {
            self.finisher.count(simd, slabs, course.job, node, ways, &mut self.counters)
        };
        if course.tuning.bases > 1 {
            let tags = Tags { bases: course.tuning.bases };
            for placements in list.padded(1)?.chunks(Dealer::MOST) {
                self.dealer.deal(simd, tags, placements, &mut count)?;
            }
        } else {
            count(vectorised!(simd, list.padded(S::BYTES))?);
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
