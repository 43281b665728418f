//! The colour split. docs/methods.md derives it and defines its words.
//!
//! This file, `side`, `layer` and `law` say what the units are, and `deal` which shard each belongs to.
//! Journals depend on all of that, so it is frozen. `jobs`, with `orbits`, and `scalar` are two ways to
//! compute a unit. `by_column` keeps the columns of the first row apart.

mod by_column;
mod deal;
mod jobs;
mod law;
mod layer;
mod orbits;
mod scalar;
mod side;
#[cfg(test)]
pub mod tests;

use super::{Route, Units, Worker, colour, products};
use crate::Cancel;
use crate::board::Problem;
pub use by_column::ByColumn;
use deal::LayerWeights;
use jobs::{Half, LayerCost, SplitProducts};
use layer::Layer;
use side::{Colour, Parity};
use std::ops::Range;
use std::sync::OnceLock;

pub struct Split {
    problem: Problem,
    /// By colour.
    halves: [Half; 2],
    layers: Vec<Layer>,
    /// By layer, like the next.
    costs: Vec<LayerCost>,
    weights: OnceLock<Vec<LayerWeights>>,
    strips: Vec<Strip>,
    units: usize,
}

/// The units that share their sets of odd rows.
struct Strip {
    layer: usize,
    odd_rows: Range<usize>,
    first_unit: usize,
}

/// Some terms of a layer, by their sides' ranks.
struct Unit<'a> {
    layer_number: usize,
    layer: &'a Layer,
    even_rows: usize,
    odd_rows: Range<usize>,
}

impl Unit<'_> {
    /// The odd rows of the terms that the spread law lets have solutions.
    fn live_terms(&self) -> impl Iterator<Item = usize> {
        self.odd_rows.clone().filter(|&odd_rows| self.layer.is_live(self.even_rows, odd_rows))
    }
}

impl Split {
    /// Nanoseconds to plan and to set up a worker. A search that costs less is over sooner.
    pub fn start_cost(n: usize) -> f64 {
        3e5 + 100.0 * f64::from(1 << n.div_ceil(2))
    }

    pub fn new(problem: &Problem) -> Self {
        let problem = problem.reduced();
        let layers = Layer::all(&problem);
        let mut strips = vec![];
        let mut units = 0;
        for (index, layer) in layers.iter().enumerate() {
            let sets = layer.odd_rows().len();
            let terms = terms_per_unit(layer);
            for first in (0..sets).step_by(terms) {
                strips.push(Strip {
                    layer: index,
                    odd_rows: first..sets.min(first + terms),
                    first_unit: units,
                });
                units += (0..layer.even_rows().len())
                    .rev()
                    .take_while(|&rank| layer.reach(rank).odd_rows > first)
                    .count();
            }
        }
        let halves = Colour::BOTH.map(|colour| Half::new(&problem, colour));
        let costs = layers.iter().map(|layer| LayerCost::new(&problem, &halves, layer)).collect();
        Self { problem, halves, layers, costs, weights: OnceLock::new(), strips, units }
    }

    fn strip_of(&self, unit: usize) -> usize {
        self.strips.partition_point(|strip| strip.first_unit <= unit) - 1
    }

    /// Within a strip the even rows fall in rank, and with them the cost.
    fn unit(&self, unit: usize) -> Unit<'_> {
        let strip = &self.strips[self.strip_of(unit)];
        let layer = &self.layers[strip.layer];
        let even_rows = layer.even_rows().len() - 1 - (unit - strip.first_unit);
        let odd_rows = strip.odd_rows.start..strip.odd_rows.end.min(layer.reach(even_rows).odd_rows);
        Unit { layer_number: strip.layer, layer, even_rows, odd_rows }
    }
}

/// A unit pairs one set of even rows with up to this many sets of odd rows: enough to share their
/// lists and to keep the journal of n = 30 under 200 MB, and fewer where terms are dearest.
fn terms_per_unit(layer: &Layer) -> usize {
    let most_rows = Colour::BOTH.map(|colour| layer.even_rows()[0].lines(colour).len()).into_iter().max();
    if most_rows >= Some(9) { 8 } else { 16 }
}

impl Units for Split {
    fn len(&self) -> usize {
        self.units
    }

    fn cost(&self, unit: usize) -> f64 {
        let unit = self.unit(unit);
        self.costs[unit.layer_number].unit(&unit)
    }

    fn shard_weight(&self, unit: usize) -> f64 {
        let weigh = || self.layers.iter().map(|layer| LayerWeights::new(&self.problem, layer)).collect();
        let Unit { layer_number, layer, even_rows, odd_rows } = self.unit(unit);
        self.weights.get_or_init(weigh)[layer_number].unit(layer, even_rows, odd_rows)
    }

    fn divisor(&self) -> u128 {
        layer::Symmetry::of(&self.problem).divisor()
    }

    fn definition(&self) -> Vec<u64> {
        let rows = self.layers.iter().flat_map(|layer| layer.even_rows().iter().chain(layer.odd_rows()));
        let strips = self.strips.iter().map(|strip| strip.first_unit as u64);
        rows.map(|side| side.lines(Colour::White).0).chain(strips).collect()
    }

    fn layer(&self, unit: usize) -> Option<usize> {
        Some(self.unit(unit).layer.odd_rows()[0].lines(Colour::White).len())
    }

    fn memory(&self) -> u64 {
        let stored = |layer: &Layer| {
            let cells = layer.columns(Parity::Even).len() * layer.columns(Parity::Odd).len();
            (cells * terms_per_unit(layer).min(layer.odd_rows().len())).min(jobs::MOST_STORED)
        };
        colour::memory(self.problem.size(), self.layers.iter().map(stored).max().unwrap_or(0))
    }

    fn is_divisible(&self) -> bool {
        true
    }

    fn worker(&self, route: Route) -> Box<dyn Worker + '_> {
        let scalar = |unit, cancel: &Cancel| scalar::count_unit(&self.problem, &self.unit(unit), cancel);
        products::worker(route, SplitProducts::new(self), scalar)
    }
}
