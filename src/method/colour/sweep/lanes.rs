//! The sweep's lanes: the placements of a job's second quarters, a bit each, grouped by their heads.

use crate::method::colour::aligned::Block;
use crate::method::colour::job::Job;
use crate::method::colour::placer::Placer;
use crate::method::colour::quarter::{Diagonals, Packed, Row};
use crate::{Cancel, Error};
use rustc_hash::FxHashMap;
use std::ops::BitOr;

/// A slab is a [`Block`] of lanes, which are counted four at a time. These *quads* are its low nibbles and then its high ones.
pub const QUADS: usize = 128;

/// Whose placements a quad holds.
#[derive(Clone, Copy, PartialEq)]
pub struct Label {
    pub target: u16,
    pub row_set: u16,
}

/// The lanes that have the same queens in their first rows, in order of target.
#[derive(Default)]
pub struct Head {
    /// The diagonals of all its queens but the last, and of all.
    pub queens: [Diagonals; 2],
    /// For each slab and diagonal, the lanes that leave it free. After each slab's come the lanes in use.
    pub planes: Vec<Block>,
    pub labels: Vec<Label>,
    /// In the last quad.
    lanes: usize,
}

pub struct Lanes {
    /// Those with the same first queens are neighbours.
    pub heads: Vec<Head>,
    pub row_sets: Vec<Packed>,
    rows: Vec<Row>,
    targets: Vec<Packed>,
    depth: usize,
    /// Those of the job that the depth was chosen for.
    bases: usize,
}

impl Lanes {
    /// A head has `depth` queens.
    #[inline(always)]
    pub fn new(job: &Job, row_sets: &[Packed], depth: usize, cancel: &Cancel) -> Result<Self, Error> {
        let planes = 2 * job.n + 1;
        let placers = placers(row_sets, &job.second_rows, depth);
        let mut numbers = FxHashMap::default();
        // By set of rows and the columns of its first queens.
        let mut known = vec![None; row_sets.len() << (4 * depth)];
        let mut heads: Vec<Head> = vec![];
        let mut placements = vec![];
        for (target, &columns) in job.lattice.targets().iter().enumerate() {
            cancel.check()?;
            for (row_set, placer) in placers.iter().enumerate() {
                let label = Label { target: target as u16, row_set: row_set as u16 };
                placer.place(columns, &mut placements);
                for placement in placements.drain(..) {
                    let head_of = || {
                        let queens = |count: usize| {
                            let queen = |row: usize| placer.rows[row].diagonals(placement.column(row));
                            (0..count).map(queen).fold(Diagonals::NONE, BitOr::bitor)
                        };
                        let queens = [queens(depth.saturating_sub(1)), queens(depth)];
                        *numbers.entry(queens.map(|queens| queens.0)).or_insert_with(|| {
                            heads.push(Head { queens, ..Head::default() });
                            heads.len() as u32 - 1
                        })
                    };
                    let number = *known[row_set << (4 * depth) | placement.first_columns(depth)]
                        .get_or_insert_with(head_of) as usize;
                    heads[number].add(label, placement.diagonals, planes);
                }
            }
        }
        heads.sort_by_key(|head| head.queens[0].0);
        for slab in heads.iter_mut().flat_map(|head| head.planes.chunks_exact_mut(planes)) {
            let (used, taken) = slab.split_last_mut().expect("a slab has planes");
            taken
                .iter_mut()
                .for_each(|plane| plane.0 = std::array::from_fn(|byte| used.0[byte] & !plane.0[byte]));
        }
        Ok(Self {
            heads,
            row_sets: row_sets.to_vec(),
            rows: job.second_rows.clone(),
            targets: job.lattice.targets().to_vec(),
            depth,
            bases: job.bases.len(),
        })
    }

    /// Whether they have all that a job needs, and not much more.
    pub fn serve(&self, job: &Job, row_sets: &[Packed], depth: usize) -> bool {
        (self.depth == depth || job.bases.len() <= (2 * self.bases).max(64))
            && self.row_sets.len() <= 3 * row_sets.len()
            && row_sets.iter().all(|row_set| self.row_sets.contains(row_set))
            && self.targets == job.lattice.targets()
            && self.rows == job.second_rows
    }
}

impl Head {
    /// Until the lanes are finished, the planes hold those that take each diagonal.
    #[inline(always)]
    fn add(&mut self, label: Label, diagonals: Diagonals, planes: usize) {
        if self.labels.last() != Some(&label) || self.lanes == 4 {
            if self.labels.len().is_multiple_of(QUADS) {
                self.planes.resize(self.planes.len() + planes, Block([0; _]));
            }
            self.labels.push(label);
            self.lanes = 0;
        }
        let quad = (self.labels.len() - 1) % QUADS;
        let bit = 1 << (quad / 64 * 4 + self.lanes);
        let first = self.planes.len() - planes;
        let slab = &mut self.planes[first..];
        for diagonal in diagonals.iter() {
            slab[diagonal].0[quad % 64] |= bit;
        }
        slab[planes - 1].0[quad % 64] |= bit;
        self.lanes += 1;
    }
}

/// The rows of each set, beginning with its head's. Those are the rows that most of the sets have, and
/// of equals the most central, whose queens attack the most.
fn placers(row_sets: &[Packed], rows: &[Row], depth: usize) -> Vec<Placer> {
    let centre = rows.first().zip(rows.last()).map_or(0, |(first, last)| first.line + last.line);
    let order = |&row_set: &Packed| {
        let mut kin = row_sets.to_vec();
        let mut order: Vec<usize> = row_set.iter().collect();
        for place in 0..depth {
            let users = |row: usize| kin.iter().filter(|set| set.contains(row)).count();
            order[place..].sort_by_key(|&row| {
                (std::cmp::Reverse(users(row)), (2 * rows[row].line - centre).abs(), row)
            });
            kin.retain(|set| set.contains(order[place]));
        }
        Placer::new(order.into_iter().map(|row| rows[row]).collect())
    };
    row_sets.iter().map(order).collect()
}
