//! What a method asks of the multiplier.

use super::lattice::Lattice;
use super::placer::Placer;
use super::quarter::{Diagonals, Packed, Row};
use std::ops::Range;

/// Tables that are stored together, and that the join weighs separately.
pub const MOST_TERMS: usize = 16;

/// A set of columns for the first quarter.
#[derive(Clone, Copy)]
pub struct Base {
    pub columns: Packed,
    /// It goes with this many of the lattice's targets, from the first.
    pub reach: usize,
}

/// A table that is the sum of the tables of up to two sets of the second quarter's rows.
pub type Term = [Option<Packed>; 2];

/// Some tables of one colour that share the rows of their first quarter.
///
/// A cell of a table is a base with a target, and counts the placements that use exactly those columns.
pub struct Job<'a> {
    /// The queens of a placement that is wanted lie within this many rows and columns.
    pub n: usize,
    pub first_rows: Vec<Row>,
    pub bases: &'a [Base],
    /// The rows that the terms choose from.
    pub second_rows: Vec<Row>,
    /// One, or a multiple of eight. Each set of rows is as large as a target.
    pub terms: Vec<Term>,
    pub lattice: &'a Lattice,
    /// About how many jobs in a row have these second quarters and targets.
    pub reuse: usize,
}

impl Job<'_> {
    /// How many terms a job must have to hold this many.
    pub fn padded_terms(terms: usize) -> usize {
        if terms == 1 { 1 } else { terms.next_multiple_of(8) }
    }

    /// Each set of rows that a term has, once and in order.
    pub fn row_sets(&self) -> Vec<Packed> {
        let mut row_sets: Vec<Packed> = self.terms.iter().flatten().flatten().copied().collect();
        row_sets.sort_unstable();
        row_sets.dedup();
        row_sets
    }

    /// The lines of both quarters of a table from the middle of the job.
    pub fn typical_rows(&self) -> impl Iterator<Item = i32> {
        let row_sets = self.row_sets();
        let typical = row_sets.get(row_sets.len() / 2).copied().unwrap_or_default();
        self.first_rows.iter().chain(typical.iter().map(|row| &self.second_rows[row])).map(|row| row.line)
    }

    /// The largest of the bases'.
    pub fn reach(&self) -> usize {
        self.bases.iter().map(|base| base.reach).max().unwrap_or(0)
    }

    /// One cell, a pair of placements at a time: for counts that outgrow their counters.
    #[cold]
    pub fn count(&self, base: usize, target: usize, term: usize) -> u128 {
        let mut firsts = vec![];
        Placer::new(self.first_rows.clone()).place(self.bases[base].columns, &mut firsts);
        let mut seconds = vec![];
        for row_set in self.terms[term].iter().flatten() {
            let rows = row_set.iter().map(|row| self.second_rows[row]).collect();
            Placer::new(rows).place(self.lattice.targets()[target], &mut seconds);
        }
        let partners = |second: &Diagonals| firsts.iter().filter(|first| first.0 & second.0 == 0).count();
        seconds.iter().map(|second| partners(second) as u128).sum()
    }
}

/// For each stream: the sum, over the pairs of cells that it names, of its colour's count times the other's.
pub struct Product<'a> {
    /// Jobs of one colour, best the lighter, with the same bases and lattice and equally many terms.
    pub stored: Vec<Job<'a>>,
    pub streams: Vec<Stream<'a>>,
}

/// A job of the other colour, which lists never hold whole. Its terms meet those of the stored jobs in order.
pub struct Stream<'a> {
    pub job: Job<'a>,
    pub pairing: Pairing<'a>,
}

impl<'a> Product<'a> {
    /// The streamed ones come last.
    pub fn jobs(&self) -> impl Iterator<Item = &Job<'a>> {
        self.stored.iter().chain(self.streams.iter().map(|stream| &stream.job))
    }
}

pub enum Pairing<'a> {
    Crosswise(Crosswise<'a>),
    Any(&'a dyn Join),
}

/// By streamed base, target and term.
pub type Weight<'a> = &'a (dyn Fn(usize, usize, usize) -> u32 + Sync);

/// There is one stored job, whose bases are the streamed targets. Each term has one set of rows at most, and all
/// packed columns are below 16.
pub struct Crosswise<'a> {
    pub weight: Weight<'a>,
    /// By streamed base, the stored target that it meets.
    pub stored_targets: Vec<usize>,
    /// All the streamed bases in order, in groups that weigh alike; and the same for the targets.
    pub alike_bases: Vec<Range<usize>>,
    pub alike_targets: Vec<Range<usize>>,
}

impl<'a> Crosswise<'a> {
    /// For a weight that depends on the term alone.
    pub fn uniform(weight: Weight<'a>, stored_targets: Vec<usize>, targets: usize) -> Self {
        let [alike_bases, alike_targets] = [stored_targets.len(), targets].map(|len| vec![0..len; 1]);
        Self { weight, stored_targets, alike_bases, alike_targets }
    }
}

impl Join for Crosswise<'_> {
    fn matches(&self, base: usize, scratch: &mut Vec<Match>, visit: Matches) {
        let found = |target: usize| Match {
            target: target as u32,
            stored_base: target as u32,
            stored_target: self.stored_targets[base] as u32,
        };
        for targets in &self.alike_targets {
            scratch.clear();
            scratch.extend(targets.clone().map(found));
            visit(scratch, std::array::from_fn(|term| (self.weight)(base, targets.start, term)));
        }
    }
}

/// A target of the streamed job, and the stored cell that it meets.
#[derive(Clone, Copy)]
pub struct Match {
    pub target: u32,
    pub stored_base: u32,
    pub stored_target: u32,
}

/// Takes some matches, and the factor of each term of a stored job for them.
pub type Matches<'a> = &'a mut dyn FnMut(&[Match], [u32; MOST_TERMS]);

pub trait Join: Sync {
    /// Names all the matches of one streamed base. `scratch` is there to collect them in.
    fn matches(&self, base: usize, scratch: &mut Vec<Match>, visit: Matches);
}
