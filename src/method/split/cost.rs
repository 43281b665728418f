//! What a layer's units cost, the same on every machine.

use super::layer::Layer;
use super::quarter::Quarter;
use super::side::{Colour, Parity, Side};
use super::tuning::{Extent, Machine, Shape};
use crate::board::Problem;
use std::ops::Range;

const NANOSECONDS_PER_CYCLE: f64 = 0.3;
const UNIT_COST: f64 = 500.0;
/// Nanoseconds to list one placement, and to clear and join one cell.
const LISTING_COST: f64 = 12.0;
const CELL_COST: f64 = 0.3;

/// One colour's work is taken to be proportional to its pairs of placements.
struct ColourCost {
    /// By rank, the expected placements of a quarter.
    probes: Vec<f64>,
    lanes: Vec<f64>,
    per_pair: f64,
}

pub struct LayerCost([ColourCost; 2]);

impl LayerCost {
    pub fn new(problem: &Problem, layer: &Layer) -> Self {
        Self(Colour::BOTH.map(|colour| {
            let quarter = |side: &Side| Quarter::new(problem, colour, side.lines(colour));
            let sizes = |sides: &[Side]| {
                sides.iter().map(|side| quarter(side).expected_placements()).collect::<Vec<_>>()
            };
            let typical = |sides: &[Side], parity| {
                Extent::new(&quarter(&sides[sides.len() / 2]), layer.columns(parity).len())
            };
            let probes = typical(layer.even_rows(), colour.probe_columns());
            let lanes = typical(layer.odd_rows(), colour.lane_columns());
            let terms = layer.odd_rows().len().min(8);
            let shape = Shape {
                n: problem.size(),
                probes,
                lanes,
                terms,
                row_sets: [1; _],
                reuse: layer.even_rows().len().min(8),
            };
            let (probes, lanes) = (sizes(layer.even_rows()), sizes(layer.odd_rows()));
            let pairs = terms as f64 * probes[probes.len() / 2] * lanes[lanes.len() / 2];
            let per_pair = NANOSECONDS_PER_CYCLE * shape.tune(Machine::TYPICAL).1.cycles / pairs.max(1.0);
            ColourCost { probes, lanes, per_pair }
        }))
    }

    pub fn unit(&self, layer: &Layer, even_rows: usize, odd_rows: Range<usize>) -> f64 {
        let [even, odd] = layer.reach(even_rows).columns.map(|columns| columns as f64);
        let share =
            even * odd / (layer.columns(Parity::Even).len() * layer.columns(Parity::Odd).len()) as f64;
        let sweeps = |odd_rows: usize| {
            self.0.iter().map(move |cost| cost.per_pair * cost.probes[even_rows] * cost.lanes[odd_rows])
        };
        let live = odd_rows.filter(|&odd_rows| layer.is_live(even_rows, odd_rows));
        match live.map(|odd_rows| share * sweeps(odd_rows).sum::<f64>() + CELL_COST * even * odd).sum() {
            0.0 => UNIT_COST,
            terms => {
                UNIT_COST
                    + terms
                    + LISTING_COST * self.0.iter().map(|cost| cost.probes[even_rows]).sum::<f64>()
            }
        }
    }

    /// Listing the lanes, which the units of a batch share.
    pub fn setup(&self, odd_rows: Range<usize>) -> f64 {
        LISTING_COST * self.0.iter().flat_map(|cost| &cost.lanes[odd_rows.clone()]).sum::<f64>()
    }
}
