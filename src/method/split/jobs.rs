//! The split's units as the multiplier's products. Nothing here changes a sum.
//!
//! The even rows are each colour's first quarter, so white's bases are black's targets, and the reverse.

use super::layer::Layer;
use super::orbits::{Mirrored, Orbits};
use super::side::{Colour, Parity, Side};
use super::{Split, Unit};
use crate::Error;
use crate::board::{Lines, Problem, Square};
use crate::method::colour::{
    Base, Crosswise, Extent, Job, Lattice, MOST_TERMS, Multiplier, Packed, Pairing, Product, Row, Shape,
    Stream, Way,
};
use crate::method::pace::Pace;
use crate::method::products::Products;
use crate::method::ring::{Ring, row_set};
use std::ops::Range;

/// The most counts of the lighter colour to hold at once. Larger units are done in blocks of columns.
pub const MOST_STORED: usize = 1 << 28;

/// One colour's part of a problem. The given queens are left out: in a reduced problem they attack no
/// usable square.
pub struct Half {
    colour: Colour,
    given_rows: Lines,
    given_columns: Lines,
    /// All the board's.
    rows: Vec<Row>,
}

impl Half {
    pub fn new(problem: &Problem, colour: Colour) -> Self {
        let given_rows: Lines = (0..problem.size()).filter(|&row| problem.rows[row].len() == 1).collect();
        let given_columns = given_rows.iter().fold(Lines::NONE, |all, row| all | problem.rows[row]);
        let n = problem.size();
        let row = |line: usize| {
            let usable = problem.rows[line] & colour.crossing(line, n);
            Row::new(n, line as i32, (line + colour as usize) as i32 % 2, usable.into())
        };
        Self { colour, given_rows, given_columns, rows: (0..n).map(row).collect() }
    }

    /// With one more queen of this colour given. `problem` is the one that it was made from.
    pub fn with_queen(&self, problem: &Problem, queen: Square) -> Self {
        Self {
            given_rows: self.given_rows | Lines::only(queen.row),
            given_columns: self.given_columns | Lines::only(queen.column),
            ..Self::new(&problem.with_queen(queen), self.colour)
        }
    }

    fn free_rows(&self, side: &Side) -> Lines {
        side.lines(self.colour) - self.given_rows
    }

    pub fn free_columns(&self, side: &Side) -> Packed {
        (side.lines(self.colour) - self.given_columns).into()
    }

    fn rows(&self, lines: Lines) -> Vec<Row> {
        lines.iter().map(|line| self.rows[line]).collect()
    }

    /// Of a layer's orbits by parity, those that go with these rows.
    fn orbits<'b>(&self, orbits: &'b [Orbits; 2], rows: Parity) -> &'b Orbits {
        &orbits[self.colour.columns_of(rows) as usize]
    }

    /// That of a job with all the layer's cells and a single term.
    fn shape(&self, layer: &Layer, orbits: &[Orbits; 2]) -> Shape {
        let n = self.rows.len();
        let extent = |sides: &[Side]| {
            let any = sides.iter().fold(Lines::NONE, |all, side| all | self.free_rows(side));
            Extent::of(self.free_rows(&sides[0]).len(), &self.rows(any), n)
        };
        let second = extent(layer.odd_rows());
        let targets = self.orbits(orbits, Parity::Odd);
        let wanted = targets.sides(0..targets.len()).len() as f64 / second.sets(second.rows);
        Shape {
            n,
            breadth: 1.0,
            first: extent(layer.even_rows()),
            second,
            bases: self.orbits(orbits, Parity::Even).len(),
            wanted,
            needed: wanted.powf(0.3),
            row_sets: 1,
            reuse: reuse(layer),
        }
    }

    pub(super) fn job<'b>(
        &self,
        unit: &Unit,
        terms: &[usize],
        bases: &'b [Base],
        lattice: &'b Lattice,
    ) -> Job<'b> {
        let n = self.rows.len();
        let row_set =
            |&odd_rows: &usize| [Some(self.free_rows(&unit.layer.odd_rows()[odd_rows]).into()), None];
        let mut terms: Vec<_> = terms.iter().map(row_set).collect();
        terms.resize(Job::padded_terms(terms.len()), [None; 2]);
        Job {
            n,
            first_rows: self.rows(self.free_rows(&unit.layer.even_rows()[unit.even_rows])),
            bases,
            second_rows: self.rows(Parity::Odd.lines(n)),
            terms,
            lattice,
            reuse: reuse(unit.layer),
        }
    }
}

/// The units of a strip follow each other, and differ only in their even rows.
fn reuse(layer: &Layer) -> usize {
    (layer.even_rows().len() / 2).clamp(2, 32)
}

/// A layer's column sides by parity, with their mirror images or each alone.
fn orbits(problem: &Problem, layer: &Layer, is_mirrored: bool) -> [Orbits; 2] {
    let mirrored = is_mirrored.then_some(problem.size());
    [Parity::Even, Parity::Odd].map(|parity| Orbits::new(layer.columns(parity), mirrored))
}

/// What a layer's tables cost, and how they are best joined.
pub struct LayerCost {
    /// By colour, the nanoseconds for all the cells: for the first term, and for each further one.
    tables: [[f64; 2]; 2],
    heavier: Colour,
    is_mirrored: bool,
}

impl LayerCost {
    pub fn new(problem: &Problem, halves: &[Half; 2], layer: &Layer) -> Self {
        let n = problem.size();
        let by = |is_mirrored: bool, way: Way| {
            let orbits = orbits(problem, layer, is_mirrored);
            let shapes = halves.each_ref().map(|half| half.shape(layer, &orbits));
            let [white, black] = shapes.map(|shape| shape.first.rows + shape.second.rows);
            let costs = |shape: Shape| {
                let [one, most] = [1, MOST_TERMS].map(|row_sets| way.cost(&Shape { row_sets, ..shape }));
                [one, (most - one) / (MOST_TERMS - 1) as f64]
            };
            let heavier = if black > white { Colour::Black } else { Colour::White };
            Self { tables: shapes.map(costs), heavier, is_mirrored }
        };
        let terms = MOST_TERMS.min(layer.odd_rows().len());
        let total = |cost: &Self| {
            cost.tables.iter().map(|[first, further]| first + further * (terms - 1) as f64).sum::<f64>()
        };
        let can_mirror = n % 2 == 1 && problem.rows.iter().all(|&row| row == row.mirrored(n));
        let [sweep, lists] = [by(false, Way::Sweep), by(can_mirror, Way::Lists)];
        if total(&sweep) < total(&lists) { sweep } else { lists }
    }

    pub fn unit(&self, unit: &Unit) -> f64 {
        let terms = unit.live_terms().count();
        let reach = unit.layer.reach(unit.even_rows).columns;
        let colour = |colour: Colour| {
            let share =
                |parity: Parity| reach[parity as usize] as f64 / unit.layer.columns(parity).len() as f64;
            let [bases, targets] = [Parity::Even, Parity::Odd].map(|rows| share(colour.columns_of(rows)));
            let [first, further] = self.tables[colour as usize];
            // The lists that lead to the targets shrink more slowly than they do.
            bases * (first + further * (terms - 1) as f64) * (0.3 + 0.7 * targets)
        };
        if terms == 0 { 200.0 } else { 2e4 + colour(Colour::White) + colour(Colour::Black) }
    }
}

pub struct SplitProducts<'a> {
    split: &'a Split,
    kept: Option<Kept>,
}

/// What the units of a layer share.
struct Kept {
    layer_number: usize,
    is_mirrored: bool,
    orbits: [Orbits; 2],
    /// By colour: the last lattice, after the orbit of its first target.
    lattices: [Option<(usize, Lattice)>; 2],
}

impl<'a> SplitProducts<'a> {
    pub fn new(split: &'a Split) -> Self {
        Self { split, kept: None }
    }

    /// A unit's sum with the factor of each cell, by its four ranks, given by `weight`. Unless `is_regular` is false,
    /// it must be the layer's own.
    pub fn weighted_sum(
        &mut self,
        number: usize,
        weight: impl Fn([usize; 4]) -> u32 + Sync,
        is_regular: bool,
        multiplier: &mut dyn Multiplier,
        pace: &mut Pace,
    ) -> Result<u128, Error> {
        let Split { problem, costs, .. } = self.split;
        let unit = self.split.unit(number);
        let Unit { layer, layer_number, even_rows, .. } = unit;
        let terms: Vec<usize> = unit.live_terms().collect();
        if terms.is_empty() {
            return Ok(0);
        }
        let heavier = costs[layer_number].heavier;
        let is_mirrored = costs[layer_number].is_mirrored && is_regular;
        let kept = self
            .kept
            .take()
            .filter(|kept| kept.layer_number == layer_number && kept.is_mirrored == is_mirrored);
        let Kept { orbits, lattices, .. } = self.kept.insert(kept.unwrap_or_else(|| Kept {
            layer_number,
            is_mirrored,
            orbits: orbits(problem, layer, is_mirrored),
            lattices: [None, None],
        }));
        let halves = [heavier, heavier.other()].map(|colour| &self.split.halves[colour as usize]);
        let orbits = halves.each_ref().map(|half| half.orbits(orbits, Parity::Even));
        let [heavy_bases, light_bases] = [0, 1].map(|own| {
            orbits[own]
                .below(layer.reach(even_rows).columns[halves[own].colour.columns_of(Parity::Even) as usize])
        });
        let stored = light_bases * orbits[0].sides(0..heavy_bases).len() * Job::padded_terms(terms.len());
        let block_len = heavy_bases.div_ceil(stored.div_ceil(MOST_STORED));
        let mut sum = 0;
        for first in (0..heavy_bases).step_by(block_len) {
            let block = [first..heavy_bases.min(first + block_len), 0..light_bases];
            let bases = [0, 1].map(|own| {
                let reach = orbits[1 - own].sides(block[1 - own].clone()).len();
                let base = |orbit: usize| Base {
                    columns: halves[own].free_columns(&orbits[own].sides(orbit..orbit + 1)[0]),
                    reach,
                };
                block[own].clone().map(base).collect::<Vec<_>>()
            });
            for (own, lattice) in lattices.iter_mut().enumerate() {
                let first = block[1 - own].start;
                if lattice.as_ref().is_none_or(|(kept, _)| *kept != first) {
                    let targets = orbits[1 - own].sides(first..orbits[1 - own].len()).iter();
                    *lattice = Some((
                        first,
                        Lattice::new(targets.map(|side| halves[own].free_columns(side)).collect()),
                    ));
                }
            }
            let [streamed, stored] = [0, 1].map(|own| {
                let (_, lattice) = lattices[own].as_ref().expect("just made");
                halves[own].job(&unit, &terms, &bases[own], lattice)
            });
            let weight = &|heavy: usize, light: usize, term: usize| {
                let mut ranks = [orbits[0].rank(first + heavy), orbits[1].rank(light)];
                ranks.rotate_left(heavier as usize);
                // The layer's weight is for both sides of an orbit.
                let halved = is_mirrored && layer.columns(Parity::Even)[ranks[0]].has_twin;
                terms.get(term).map_or(0, |&odd_rows| {
                    weight([even_rows, odd_rows, ranks[0], ranks[1]]) >> u8::from(halved)
                })
            };
            let alike_targets = groups(light_bases, |light| is_regular.then(|| weight(0, light, 0)));
            let mirrored;
            let pairing = if is_mirrored {
                mirrored =
                    Mirrored { streamed: orbits[0], first, stored: orbits[1], alike: alike_targets, weight };
                Pairing::Any(&mirrored)
            } else {
                let alike_bases = groups(block[0].len(), |heavy| is_regular.then(|| weight(heavy, 0, 0)));
                let stored_targets = (0..block[0].len()).collect();
                Pairing::Crosswise(Crosswise { weight, stored_targets, alike_bases, alike_targets })
            };
            let product = Product { stored: vec![stored], streams: vec![Stream { job: streamed, pairing }] };
            let share = |bases: usize| bases as f64 / heavy_bases as f64;
            sum += pace.part(share(first), share(block[0].len()), |pace| multiplier.sums(&product, pace))?[0];
        }
        Ok(sum)
    }
}

impl Products for SplitProducts<'_> {
    fn sum(&mut self, unit: usize, multiplier: &mut dyn Multiplier, pace: &mut Pace) -> Result<u128, Error> {
        let n = self.split.problem.size();
        if let Some(rows) =
            white_rows(&self.split.problem).filter(|_| n.is_multiple_of(2) && n >= Ring::FASTEST_FROM)
        {
            debug_assert_eq!(self.split.units, 1);
            return if self.split.unit(unit).live_terms().count() == 0 {
                Ok(0)
            } else {
                row_set::count(n, rows, multiplier, pace)
            };
        }
        let layer = self.split.unit(unit).layer;
        self.weighted_sum(unit, |ranks| layer.weight(ranks), true, multiplier, pace)
    }
}

/// The white rows, if all that constrains a problem is that each row has one colour.
fn white_rows(problem: &Problem) -> Option<Lines> {
    let n = problem.size();
    let [white, black] = Colour::BOTH
        .map(|colour| (0..n).filter(|&row| problem.rows[row] == colour.crossing(row, n)).collect::<Lines>());
    (white | black == Lines::first(n)).then_some(white)
}

/// Cuts `0..len` wherever the weight changes or is not known.
fn groups(len: usize, weight: impl Fn(usize) -> Option<u32>) -> Vec<Range<usize>> {
    let weights: Vec<Option<u32>> = (0..len).map(weight).collect();
    let mut start = 0;
    let range = |group: &[_]| {
        start += group.len();
        start - group.len()..start
    };
    weights.chunk_by(|a, b| a.is_some() && a == b).map(range).collect()
}
