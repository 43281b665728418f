//! Tiles: the terms of a batch that are counted together, to share filtered probes and to fill slabs.

use super::Split;
use super::lanes::Source;
use super::layer::Layer;
use super::quarter::Quarter;
use super::side::Colour;
use super::tally::Job;
use super::thinning::Thinning;
use super::tuning::{Extent, Forecast, Shape, Tuning};
use crate::board::Problem;

/// The most that a tile's two tables should take.
const TABLE_BYTES: usize = 6 << 20;
/// The most that one colour's stored lanes should take.
const LANE_BYTES: f64 = 12e6;
/// Roughly what a lane takes, with its share of padding and labels.
const BYTES_PER_LANE: f64 = 12.0;

/// Each of some sets of even rows with each of some sets of odd rows, by rank.
pub struct Tile<'a> {
    pub problem: &'a Problem,
    pub layer: &'a Layer,
    /// One for each unit of the batch, so in falling order.
    pub even_rows: Vec<usize>,
    pub odd_rows: Vec<usize>,
    /// By colour, the quarter of each set of odd rows.
    lanes: [Vec<Quarter>; 2],
}

impl<'a> Tile<'a> {
    pub fn cut(split: &'a Split, batch: &[usize]) -> Vec<Self> {
        let strip = &split.strips[split.strip_of(batch[0])];
        let (problem, layer) = (&split.problem, &split.layers[strip.layer]);
        let even_rows: Vec<usize> = batch.iter().map(|&unit| split.unit(unit).even_rows).collect();
        let is_live = |&odd: &usize| even_rows.iter().any(|&even| layer.is_live(even, odd));
        let mut odd_rows: Vec<usize> = strip.odd_rows.clone().filter(is_live).collect();
        odd_rows.sort_by_key(|&rank| layer.odd_rows()[rank].number);
        let tile = |odd_rows: &[usize]| {
            let quarter =
                |colour, rank: usize| Quarter::new(problem, colour, layer.odd_rows()[rank].lines(colour));
            let lanes =
                Colour::BOTH.map(|colour| odd_rows.iter().map(|&rank| quarter(colour, rank)).collect());
            Self { problem, layer, even_rows: even_rows.clone(), odd_rows: odd_rows.to_vec(), lanes }
        };
        if odd_rows.is_empty() {
            return vec![];
        }
        let tiles = tile(&odd_rows).parts_needed();
        odd_rows.chunks(odd_rows.len().div_ceil(tiles)).map(tile).collect()
    }

    fn parts_needed(&self) -> usize {
        let [even, odd] = self.layer.reach(self.even_rows[0]).columns;
        let by_tables = (2 * size_of::<u16>() * even * odd * self.odd_rows.len()).div_ceil(TABLE_BYTES);
        let by_lanes =
            (self.lane_bytes(Colour::White).max(self.lane_bytes(Colour::Black)) / LANE_BYTES).ceil();
        by_tables.max(by_lanes as usize)
    }

    fn lane_bytes(&self, colour: Colour) -> f64 {
        BYTES_PER_LANE * self.lanes[colour as usize].iter().map(Quarter::expected_placements).sum::<f64>()
    }

    fn can_store(&self, colour: Colour) -> bool {
        // Tiles are cut evenly by number, not by size, so some run over.
        self.even_rows.len() > 1 && self.lane_bytes(colour) <= 1.5 * LANE_BYTES
    }

    pub fn probes(&self, colour: Colour, even_rows: usize) -> Quarter {
        Quarter::new(self.problem, colour, self.layer.even_rows()[even_rows].lines(colour))
    }

    /// How many lane cells and probe cells are within reach.
    pub fn cells(&self, colour: Colour, even_rows: usize) -> [usize; 2] {
        [colour.lane_columns(), colour.probe_columns()]
            .map(|parity| self.layer.reach(even_rows).columns[parity as usize])
    }

    pub fn shape(&self, colour: Colour) -> Shape {
        let (lanes, even_rows) = (&self.lanes[colour as usize], self.even_rows[self.even_rows.len() / 2]);
        let [lane_cells, probe_cells] = self.cells(colour, even_rows);
        let same_prefix =
            |a: &Quarter, b: &Quarter, depth| a.rows.iter().take(depth).eq(b.rows.iter().take(depth));
        Shape {
            n: self.problem.size(),
            probes: Extent::new(&self.probes(colour, even_rows), probe_cells),
            lanes: Extent::new(&lanes[lanes.len() / 2], lane_cells),
            terms: lanes.len(),
            row_sets: std::array::from_fn(|depth| lanes.chunk_by(|a, b| same_prefix(a, b, depth)).count()),
            reuse: if self.can_store(colour) { self.even_rows.len() } else { 1 },
        }
    }

    pub fn job(
        &'a self,
        colour: Colour,
        tuning: Tuning,
        forecast: Forecast,
        thinning: &'a Thinning,
    ) -> Job<'a> {
        let source = Source {
            n: self.problem.size(),
            quarters: &self.lanes[colour as usize],
            ranks: self.layer.ranks(colour, colour.lane_columns()),
            reach: self.cells(colour, self.even_rows[0])[0],
            depth: tuning.lane_depth,
            padding: if tuning.sparse { 1 } else { 8 },
            thinning,
        };
        let stored = tuning.probe_depth == 0 && self.can_store(colour);
        Job {
            source,
            tuning,
            forecast,
            stored,
            probe_ranks: self.layer.ranks(colour, colour.probe_columns()),
        }
    }
}
