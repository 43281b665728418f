//! The split's units as the kernel's products. Nothing here changes a sum.
//!
//! The even rows are each colour's first quarter, so white's bases are black's targets, and the reverse.

use super::layer::Layer;
use super::side::{Colour, Parity, Side};
use super::{Split, Unit};
use crate::Error;
use crate::board::{Lines, Problem};
use crate::method::colour::{
    Base, Crosswise, Extent, Job, Lattice, MOST_TERMS, Multiplier, Packed, Pairing, Product, Row, Shape,
};
use crate::method::pace::Pace;
use crate::method::products::Products;
use std::ops::Range;

/// The most counts of the lighter colour to hold at once. Larger units are done in blocks of columns.
const MOST_STORED: usize = 1 << 28;

/// One colour's part of a problem. The given queens are left out: in a reduced problem they attack no
/// usable square.
struct Half<'a> {
    problem: &'a Problem,
    colour: Colour,
    given_rows: Lines,
    given_columns: Lines,
}

impl<'a> Half<'a> {
    fn new(problem: &'a Problem, colour: Colour) -> Self {
        let given_rows: Lines = (0..problem.size()).filter(|&row| problem.rows[row].len() == 1).collect();
        let given_columns = given_rows.iter().fold(Lines::NONE, |all, row| all | problem.rows[row]);
        Self { problem, colour, given_rows, given_columns }
    }

    fn free_rows(&self, side: &Side) -> Lines {
        side.lines(self.colour) - self.given_rows
    }

    fn free_columns(&self, side: &Side) -> Packed {
        (side.lines(self.colour) - self.given_columns).into()
    }

    fn rows(&self, lines: Lines) -> Vec<Row> {
        let n = self.problem.size();
        let row = |line: usize| {
            let usable = self.problem.rows[line] & self.colour.crossing(line, n);
            Row::new(n, line as i32, (line + self.colour as usize) as i32 % 2, usable.into())
        };
        lines.iter().map(row).collect()
    }

    /// The column sides that go with these rows.
    fn columns<'b>(&self, layer: &'b Layer, rows: Parity) -> &'b [Side] {
        layer.columns(self.colour.columns_of(rows))
    }

    /// That of a job with all the layer's cells and a single term.
    fn shape(&self, layer: &Layer) -> Shape {
        let n = self.problem.size();
        let extent = |sides: &[Side]| {
            let any = sides.iter().fold(Lines::NONE, |all, side| all | self.free_rows(side));
            Extent::of(self.free_rows(&sides[0]).len(), &self.rows(any), n)
        };
        let second = extent(layer.odd_rows());
        Shape {
            n,
            first: extent(layer.even_rows()),
            second,
            bases: self.columns(layer, Parity::Even).len(),
            wanted: self.columns(layer, Parity::Odd).len() as f64 / second.sets(second.rows),
            row_sets: 1,
            reuse: reuse(layer),
        }
    }

    fn job<'b>(&self, unit: &Unit, terms: &[usize], bases: &'b [Base], lattice: &'b Lattice) -> Job<'b> {
        let n = self.problem.size();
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

/// What a layer's tables cost, and which colour is streamed.
pub struct LayerCost {
    /// By colour, the nanoseconds for one base with all its targets: for the first term, and for each further one.
    per_base: [[f64; 2]; 2],
    heavier: Colour,
}

impl LayerCost {
    pub fn new(problem: &Problem, layer: &Layer) -> Self {
        let shapes = Colour::BOTH.map(|colour| Half::new(problem, colour).shape(layer));
        let [white, black] = shapes.map(|shape| shape.first.rows + shape.second.rows);
        let costs = shapes.map(|shape| [1, MOST_TERMS].map(|row_sets| Shape { row_sets, ..shape }.costs()));
        let [by_lists, by_sweep] = [0, 1].map(|way| costs[0][1][way] + costs[1][1][way]);
        Self {
            per_base: [0, 1].map(|colour| {
                let [one, most] = costs[colour]
                    .map(|costs| costs[usize::from(by_sweep < by_lists)] / shapes[colour].bases as f64);
                [one, (most - one) / (MOST_TERMS - 1) as f64]
            }),
            heavier: if black > white { Colour::Black } else { Colour::White },
        }
    }

    pub fn unit(&self, unit: &Unit) -> f64 {
        let terms = unit.live_terms().count();
        let reach = unit.layer.reach(unit.even_rows).columns;
        let colour = |colour: Colour| {
            let [bases, targets] = [Parity::Even, Parity::Odd].map(|rows| colour.columns_of(rows));
            let wanted = reach[targets as usize] as f64 / unit.layer.columns(targets).len() as f64;
            // The lists that lead to the targets shrink more slowly than they do.
            let [first, further] = self.per_base[colour as usize];
            reach[bases as usize] as f64 * (first + further * (terms - 1) as f64) * (0.2 + 0.8 * wanted)
        };
        if terms == 0 { 200.0 } else { 2e4 + colour(Colour::White) + colour(Colour::Black) }
    }
}

pub struct SplitProducts<'a> {
    split: &'a Split,
    /// By colour: the last lattice, after its layer and the rank of its first target.
    lattices: [Option<([usize; 2], Lattice)>; 2],
}

impl<'a> SplitProducts<'a> {
    pub fn new(split: &'a Split) -> Self {
        Self { split, lattices: [None, None] }
    }

    /// A unit's sum with the factor of each cell, by its four ranks, given by `weight`. Unless `is_regular` is false,
    /// two sides that weigh alike with some sides must do so with all.
    pub fn weighted_sum(
        &mut self,
        number: usize,
        weight: impl Fn([usize; 4]) -> u32 + Sync,
        is_regular: bool,
        kernel: &mut dyn Multiplier,
        pace: &mut Pace,
    ) -> Result<u128, Error> {
        let unit = self.split.unit(number);
        let terms: Vec<usize> = unit.live_terms().collect();
        if terms.is_empty() {
            return Ok(0);
        }
        let heavier = self.split.costs[unit.layer_number].heavier;
        let halves = [heavier, heavier.other()].map(|colour| Half::new(&self.split.problem, colour));
        let reach = unit.layer.reach(unit.even_rows).columns;
        let [heavy_bases, light_bases] =
            halves.each_ref().map(|half| reach[half.colour.columns_of(Parity::Even) as usize]);
        let block_len = heavy_bases
            .div_ceil((heavy_bases * light_bases * Job::padded_terms(terms.len())).div_ceil(MOST_STORED));
        let mut sum = 0;
        for first in (0..heavy_bases).step_by(block_len) {
            let ranks = [first..heavy_bases.min(first + block_len), 0..light_bases];
            let bases = [0, 1].map(|own| {
                let (half, targets) = (&halves[own], &ranks[1 - own]);
                self.prepare_lattice(half, &unit, targets.start);
                let base = |side| Base { columns: half.free_columns(side), reach: targets.len() };
                half.columns(unit.layer, Parity::Even)[ranks[own].clone()]
                    .iter()
                    .map(base)
                    .collect::<Vec<_>>()
            });
            let [streamed, stored] = [0, 1].map(|own| {
                let (_, lattice) =
                    self.lattices[halves[own].colour as usize].as_ref().expect("just prepared");
                halves[own].job(&unit, &terms, &bases[own], lattice)
            });
            let share = ranks[0].len() as f64 / heavy_bases as f64;
            let weight = |base: usize, target: usize, term: usize| match (terms.get(term), heavier) {
                (None, _) => 0,
                (Some(&odd_rows), Colour::White) => weight([unit.even_rows, odd_rows, first + base, target]),
                (Some(&odd_rows), Colour::Black) => weight([unit.even_rows, odd_rows, target, first + base]),
            };
            let join = Crosswise {
                alike_bases: groups(ranks[0].len(), |base| is_regular.then(|| weight(base, 0, 0))),
                alike_targets: groups(light_bases, |target| is_regular.then(|| weight(0, target, 0))),
                weight: &weight,
            };
            let product = Product { stored: vec![stored], streamed, pairing: Pairing::Crosswise(join) };
            sum += pace.part(first as f64 / heavy_bases as f64, share, |pace| kernel.sum(&product, pace))?;
        }
        Ok(sum)
    }

    fn prepare_lattice(&mut self, half: &Half, unit: &Unit, first_target: usize) {
        let name = [unit.layer_number, first_target];
        let kept = &mut self.lattices[half.colour as usize];
        if kept.as_ref().is_none_or(|(kept, _)| *kept != name) {
            let targets = half.columns(unit.layer, Parity::Odd)[first_target..].iter();
            *kept = Some((name, Lattice::new(targets.map(|side| half.free_columns(side)).collect())));
        }
    }
}

impl Products for SplitProducts<'_> {
    fn sum(&mut self, unit: usize, kernel: &mut dyn Multiplier, pace: &mut Pace) -> Result<u128, Error> {
        let layer = self.split.unit(unit).layer;
        self.weighted_sum(unit, |ranks| layer.weight(ranks), true, kernel, pace)
    }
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
