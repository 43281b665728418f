//! Column sides, each with its mirror image.
//!
//! Turning an odd board over keeps the colours. If that leaves the problem as it is, a table needs only one
//! base of each such pair. Lists gain more from half the bases than from half the targets.

use super::side::Side;
use crate::method::colour::{Join, MOST_TERMS, Match, Matches};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// A layer's column sides of one parity.
pub struct Orbits {
    /// By orbit, the rank of its first side.
    ranks: Vec<usize>,
    /// The sides of all the orbits.
    sides: Vec<Side>,
    /// By orbit, where its sides start. The last is their number.
    starts: Vec<usize>,
}

impl Orbits {
    /// Each side is alone, unless the size of the board to turn over is given.
    pub fn new(sides: &[Side], mirrored: Option<usize>) -> Self {
        let mut orbits = Self { ranks: vec![], sides: vec![], starts: vec![0] };
        let mut images = FxHashSet::default();
        for (rank, side) in sides.iter().enumerate() {
            if images.contains(&side.lines) {
                continue;
            }
            let image = mirrored.map(|n| side.mirrored(n)).filter(|image| image.lines != side.lines);
            images.extend(image.map(|image| image.lines));
            orbits.ranks.push(rank);
            orbits.sides.extend([*side].into_iter().chain(image));
            orbits.starts.push(orbits.sides.len());
        }
        orbits
    }

    /// How many orbits the sides below this rank have.
    pub fn below(&self, rank: usize) -> usize {
        self.ranks.partition_point(|&first| first < rank)
    }

    pub fn len(&self) -> usize {
        self.ranks.len()
    }

    pub fn rank(&self, orbit: usize) -> usize {
        self.ranks[orbit]
    }

    pub fn sides(&self, orbits: Range<usize>) -> &[Side] {
        &self.sides[self.starts[orbits.start]..self.starts[orbits.end]]
    }
}

/// Each colour's bases are some orbits, and its targets all the sides of the other's.
pub struct Mirrored<'a> {
    pub streamed: &'a Orbits,
    /// The orbit of the first streamed base. The stored bases begin with the first orbit.
    pub first: usize,
    pub stored: &'a Orbits,
    /// The stored bases, in groups that weigh alike.
    pub alike: Vec<Range<usize>>,
    /// That of one cell, by streamed base, stored base and term.
    pub weight: &'a (dyn Fn(usize, usize, usize) -> u32 + Sync),
}

impl Join for Mirrored<'_> {
    fn matches(&self, base: usize, scratch: &mut Vec<Match>, visit: Matches) {
        let starts = &self.streamed.starts[self.first..];
        let [side, image] = [starts[base], starts[base + 1] - 1].map(|place| (place - starts[0]) as u32);
        for orbits in &self.alike {
            scratch.clear();
            for orbit in orbits.clone() {
                let targets = self.stored.starts[orbit]..self.stored.starts[orbit + 1];
                // A second side's cell is stored as its mirror image.
                scratch.extend(targets.zip([side, image]).map(|(target, stored_target)| Match {
                    target: target as u32,
                    stored_base: orbit as u32,
                    stored_target,
                }));
            }
            let weight = |term: usize| (1 + image - side) * (self.weight)(base, orbits.start, term);
            visit(scratch, std::array::from_fn::<_, MOST_TERMS, _>(weight));
        }
    }
}
