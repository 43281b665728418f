//! Filling the tables of a band of bases.

use super::counters::Counters;
use super::course::{Band, Course};
use super::deal::{Dealer, Tags};
use super::filter::Level;
use super::finish::Finisher;
use super::prune::{Pruner, Tally};
use super::table::{Peak, SATURATED};
use super::tree::Node;
use crate::method::colour::job::Job;
use crate::method::colour::lattice::Ways;
use crate::method::colour::quarter::{Diagonals, Packed};
use crate::simd::{Simd, vectorised};
use crate::{Cancel, Error};
use std::collections::BTreeMap;

/// One thread's working memory.
pub struct Filler<S: Simd> {
    simd: S,
    /// The placements of the first quarter.
    seeds: Vec<Diagonals>,
    /// By the number of queens in the second quarter, and by branch.
    levels: Vec<Vec<Level>>,
    /// The most placements that a level has held in this pass.
    longest: usize,
    pruner: Pruner<S>,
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
            levels: (0..Packed::CAPACITY / 2).map(|_| vec![]).collect(),
            longest: 0,
            pruner: Pruner::new(simd),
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
        self.pruner.aim(course, band.reach);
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
            let mut levels = self.take_levels(0, 1);
            let seeds = &mut levels[0];
            seeds.extend(&self.seeds[done..][..pass])?;
            self.longest = 0;
            if tree.branches.is_empty() {
                let ways = course.job.lattice.finishes().ways(0, reach);
                self.ender.count(self.simd, course, seeds, tree, ways)?;
            } else {
                seeds.close(self.simd, 0)?;
                self.descend(course, tree, seeds, 1, reach, cancel)?;
            }
            self.levels[0] = levels;
            growth = (growth + self.longest as f64 / pass as f64) / 2.0;
            done += pass;
        }
        Ok(())
    }

    /// Levels of which the first `count` are empty, with the memory that those of this size had.
    fn take_levels(&mut self, size: usize, count: usize) -> Vec<Level> {
        let mut levels = std::mem::take(&mut self.levels[size]);
        levels.resize_with(levels.len().max(count), Level::default);
        levels[..count].iter_mut().for_each(Level::clear);
        levels
    }

    /// Goes down all the branches of a node whose lists are `parents`. Those below it have `size` columns.
    fn descend(
        &mut self,
        course: &Course,
        node: &Node,
        parents: &Level,
        size: usize,
        reach: usize,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        let Job { lattice, second_rows, .. } = course.job;
        let (simd, branches) = (self.simd, &node.branches[..]);
        let mut all = self.take_levels(size, branches.len());
        let levels = &mut all[..branches.len()];
        let mut tallies = vec![Tally::default(); branches.len()];
        let is_last = size + 2 == lattice.size();
        let sets = lattice.sets(size, reach);
        for set in 0..sets {
            cancel.check()?;
            vectorised!(simd, {
                for [link, ahead] in lattice.links_and_ahead(size, set, sets) {
                    let (list, mut ahead) = (parents.list(link.parent), Some(parents.list(ahead.parent)));
                    for (level, branch) in levels.iter_mut().zip(branches) {
                        level.add_queen(
                            simd,
                            list,
                            ahead.take(),
                            &second_rows[branch.row],
                            link.column.into(),
                        )?;
                    }
                }
                Ok::<_, Error>(())
            })?;
            if !is_last {
                for ((level, branch), tally) in levels.iter_mut().zip(branches).zip(&mut tallies) {
                    self.pruner.thin(simd, course.job, level, branch.below.certain, [size, set], tally)?;
                    vectorised!(simd, level.close(simd, course.tuning.most_cached))?;
                }
            } else if levels.iter().any(|level| level.len() > 0) {
                // The last lists are the most, so each is counted as soon as it is made.
                let ways = vectorised!(simd, lattice.finishes().ways(set, reach));
                for (level, branch) in levels.iter_mut().zip(branches) {
                    self.ender.count(simd, course, level, &branch.below, ways)?;
                    level.clear();
                }
            }
        }
        for (level, branch) in levels.iter_mut().zip(branches).filter(|(level, _)| level.len() > 0) {
            level.settle();
            self.longest = self.longest.max(level.len());
            self.descend(course, &branch.below, level, size + 1, reach, cancel)?;
        }
        self.levels[size] = all;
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
