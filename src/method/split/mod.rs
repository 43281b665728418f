//! The bit-sliced colour split. docs/methods.md derives it and defines its words.
//!
//! `layer` and `side` hold the mathematics, and `scalar` computes it plainly. The other files are
//! the fast kernel, which `worker` drives.

mod cost;
mod fold;
mod found;
mod join;
mod lanes;
mod layer;
mod probes;
mod quarter;
mod scalar;
mod side;
mod slots;
mod sparse;
mod spread;
#[cfg(feature = "bench")]
pub mod stages;
mod sweep;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod thinning;
mod tile;
mod tuning;
mod worker;

use super::{Family, Route, Units, Worker};
use crate::Cancel;
use crate::board::Problem;
use crate::simd::{Simd, WithSimd};
use cost::LayerCost;
use layer::Layer;
use side::Colour;
use std::ops::Range;
use tuning::{Retune, Tuning};
use worker::SplitWorker;

pub struct Split {
    problem: Problem,
    layers: Vec<Layer>,
    /// By layer.
    costs: Vec<LayerCost>,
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
    layer: &'a Layer,
    even_rows: usize,
    odd_rows: Range<usize>,
}

impl Split {
    /// Nanoseconds to plan and to set up a worker. A search that costs less is over sooner.
    pub fn start_cost(n: usize) -> f64 {
        3e5 + 100.0 * f64::from(1 << n.div_ceil(2))
    }

    pub fn new(problem: &Problem) -> Self {
        let problem = problem.reduced();
        let layers = Layer::all(&problem);
        let (mut strips, mut units) = (vec![], 0);
        for (index, layer) in layers.iter().enumerate() {
            let (sets, terms) = (layer.odd_rows().len(), terms_per_unit(layer));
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
        let costs = layers.iter().map(|layer| LayerCost::new(&problem, layer)).collect();
        Self { problem, layers, costs, strips, units }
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
        Unit { layer, even_rows, odd_rows }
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
        let Unit { layer, even_rows, odd_rows } = self.unit(unit);
        self.costs[self.strips[self.strip_of(unit)].layer].unit(layer, even_rows, odd_rows)
    }

    fn divisor(&self) -> u128 {
        layer::Symmetry::of(&self.problem).divisor()
    }

    fn definition(&self) -> Vec<u64> {
        let rows = self.layers.iter().flat_map(|layer| layer.even_rows().iter().chain(layer.odd_rows()));
        let strips = self.strips.iter().map(|strip| strip.first_unit as u64);
        rows.map(|side| side.lines(Colour::White).0).chain(strips).collect()
    }

    fn family(&self, unit: usize) -> Family {
        let id = self.strip_of(unit);
        let strip = &self.strips[id];
        Family { id, setup_cost: self.costs[strip.layer].setup(strip.odd_rows.clone()) }
    }

    fn worker(&self, route: Route) -> Box<dyn Worker + '_> {
        match route {
            Route::Fastest(cpu) => cpu.run(NewWorker { split: self, retune: &|tuning, _| tuning }),
            Route::Detour(cpu) => cpu.run(NewWorker { split: self, retune: &Tuning::detour }),
            Route::Scalar => {
                Box::new(|unit, cancel: &Cancel| scalar::count_unit(&self.problem, &self.unit(unit), cancel))
            }
        }
    }
}

struct NewWorker<'a> {
    split: &'a Split,
    retune: Retune<'a>,
}

impl<'a> WithSimd for NewWorker<'a> {
    type Output = Box<dyn Worker + 'a>;

    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        Box::new(SplitWorker::new(simd, self.split, self.retune))
    }
}
