//! A cost model of the kernel, which chooses how to run it. No choice changes a sum.

use super::quarter::Quarter;
use super::slots::Grouping;
use crate::simd::{Block, Simd};

/// Slots that stay in the L1 cache beside the counters and the codes.
const SLOTS_IN_L1: f64 = 360.0;

/// How one colour's tables are computed.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Queens of the probes' quarter that are fixed before any list is made.
    pub probe_depth: usize,
    /// Queens of the lanes' quarter that each prefix fixes.
    pub lane_depth: usize,
    pub groups: usize,
    /// Whether hits are so rare that they are best visited singly, with no padding and no fold.
    pub sparse: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Forecast {
    pub cycles: f64,
    /// Over all passes.
    pub leaves: f64,
}

/// A change to the model's choice.
pub type Retune<'a> = &'a dyn Fn(Tuning, &Shape) -> Tuning;

impl Tuning {
    /// Another prefix depth, so that other lists meet in other slabs.
    pub fn detour(self, shape: &Shape) -> Self {
        let depth = self.lane_depth;
        Self {
            lane_depth: if depth < shape.lanes.rows { depth + 1 } else { depth.saturating_sub(1) },
            ..self
        }
    }
}

/// What the model knows of a quarter.
#[derive(Clone, Copy)]
pub struct Extent {
    pub rows: usize,
    pub width: usize,
    pub per_cell: f64,
    /// Sets of columns within reach.
    pub cells: f64,
}

impl Extent {
    pub fn new(quarter: &Quarter, reach: usize) -> Self {
        let (rows, width) = (quarter.rows.len(), quarter.width().max(quarter.rows.len()));
        let all_cells = falling(width, rows) / falling(rows, rows);
        Self {
            rows,
            width,
            per_cell: quarter.expected_placements() / all_cells,
            cells: all_cells.min(reach as f64),
        }
    }

    /// The share of cells that hold the columns of a prefix.
    fn share(&self, depth: usize) -> f64 {
        falling(self.rows, depth) / falling(self.width, depth)
    }

    /// The ways to place some of the rows, in any columns.
    fn prefixes(&self, depth: usize) -> f64 {
        falling(self.width, depth)
            * power(1.0 - 1.1 / self.width.max(2) as f64, depth * depth.saturating_sub(1) / 2)
    }
}

/// The work to be tuned: one list of probes against the lanes of some terms.
pub struct Shape {
    pub n: usize,
    pub probes: Extent,
    pub lanes: Extent,
    pub terms: usize,
    /// By depth, how many different sets of rows the terms' prefixes have.
    pub row_sets: [usize; Shape::DEEPEST + 1],
    /// How many lists of probes will meet the same lanes.
    pub reuse: usize,
}

/// What the model knows of an instruction set.
#[derive(Clone, Copy)]
pub struct Machine {
    vectors_per_block: f64,
    native_popcount: bool,
}

impl Machine {
    /// For costs that must not depend on the CPU.
    pub const TYPICAL: Self = Self { vectors_per_block: 2.0, native_popcount: false };

    pub fn of<S: Simd>() -> Self {
        Self { vectors_per_block: S::PER_BLOCK as f64, native_popcount: S::NATIVE_POPCOUNT }
    }
}

impl Shape {
    pub const DEEPEST: usize = 7;

    /// The cheapest tuning, and what it should take.
    pub fn tune(&self, machine: Machine) -> (Tuning, Forecast) {
        let Extent { rows, per_cell, cells, .. } = self.probes;
        let fits = |&depth: &usize| {
            per_cell * cells / self.probes.prefixes(depth) <= most_probes(self.n)
                && Grouping::new(rows - depth, self.n, 4).is_some()
        };
        let shallowest = (0..rows).find(fits).unwrap_or(rows);
        let mut tunings = vec![];
        for probe_depth in shallowest..=rows.min(shallowest + 1) {
            for lane_depth in 0..=self.lanes.rows.min(Self::DEEPEST) {
                for (groups, sparse) in (2..=4).flat_map(|groups| [(groups, false), (groups, true)]) {
                    let tuning = Tuning { probe_depth, lane_depth, groups, sparse };
                    tunings.extend(self.forecast(tuning, machine).map(|forecast| (tuning, forecast)));
                }
            }
        }
        tunings
            .into_iter()
            .min_by(|a, b| a.1.cycles.total_cmp(&b.1.cycles))
            .expect("the shallowest depth has a grouping")
    }

    /// The chance that `a` queens of one quarter spare `b` of the other. Fitted to sampled pairs.
    fn harmony(&self, a: usize, b: usize) -> f64 {
        let width = (self.probes.width + self.lanes.width) as f64 / 2.0;
        power(1.0 - 1.25 / (width - 0.34 * (a + b) as f64).max(1.5), a * b)
    }

    fn forecast(
        &self,
        Tuning { probe_depth, lane_depth, groups, sparse }: Tuning,
        machine: Machine,
    ) -> Option<Forecast> {
        let (probes, lanes, terms) = (self.probes, self.lanes, self.terms as f64);
        let grouping = Grouping::new(probes.rows - probe_depth, self.n, groups)?;
        let (passes, row_sets) = (probes.prefixes(probe_depth), self.row_sets[lane_depth] as f64);
        let leaves_at = |depth: usize| {
            self.row_sets[depth] as f64 * lanes.prefixes(depth) * self.harmony(probe_depth, depth)
        };
        let leaves = leaves_at(lane_depth);

        // What one pass's probes and one leaf's lanes come to.
        let listed = probes.per_cell * probes.cells / passes;
        let kept_at =
            |depth: usize| listed * self.harmony(probes.rows, depth) / self.harmony(probe_depth, depth);
        let (kept, runs) = (kept_at(lane_depth), probes.cells * probes.share(probe_depth));
        let lane_cells = terms / row_sets * lanes.cells * lanes.share(lane_depth);
        let placements =
            terms * lanes.per_cell * lanes.cells * self.harmony(probe_depth, lanes.rows) / leaves;
        let per_cell = placements / lane_cells;
        let padded = lane_cells * (per_cell + 3.5 * per_cell.min(1.0)).max(8.0 * per_cell / (per_cell + 0.3));
        let slabs = if sparse { placements } else { padded } / Block::BITS as f64;
        let slabs = (slabs + 0.5).max(1.0);

        let live = |rows: usize| self.harmony(rows, lane_depth + probe_depth);
        let products = grouping.sizes().filter(|&rows| rows > 1);
        let recipes: f64 = products.clone().map(|rows| probes.prefixes(rows)).sum();
        let slots = products.map(|rows| probes.prefixes(rows) * live(rows)).sum::<f64>()
            + (probes.rows * probes.width) as f64;
        let misses = (1.0 - SLOTS_IN_L1 / slots).max(0.0);

        // The figures below are cycles, rounded from profiles of the AVX2 kernel and scaled by instruction counts.
        let (vectors, loads) = (machine.vectors_per_block, groups as f64);
        let step = 0.4 * misses * loads
            + match (sparse, machine.native_popcount) {
                (true, _) => 1.0 + vectors * 0.55 * loads,
                (false, true) => vectors * (0.3 + 0.5 * loads),
                (false, false) => vectors * (1.0 + 0.5 * loads),
            };
        let fold = if sparse { 0.0 } else { 5.0 * runs + 5.0 * vectors * probes.cells };
        let slab = 150.0 + kept * step + fold + slots * (1.0 + 1.5 * vectors + 2.0 * misses);
        let leaf = 300.0 + slabs * slab + 2.0 * recipes + if sparse { 0.0 } else { 8.0 * probes.cells };
        let filters: f64 = (1..=lane_depth)
            .map(|depth| leaves_at(depth) * ((0.3 + 0.3 * vectors) * kept_at(depth - 1) + 3.0 * probes.cells))
            .sum();
        let reuse = if probe_depth == 0 { self.reuse as f64 } else { 1.0 };
        let building = (40.0 * placements + 1000.0 * slabs + 3.0 * terms * lanes.cells) / reuse;
        let pairs = terms * probes.per_cell * probes.cells * lanes.per_cell * lanes.cells;
        let hits = if sparse { 35.0 * pairs * self.harmony(probes.rows, lanes.rows) } else { 0.0 };
        let cycles = passes * (5000.0 + 30.0 * listed + filters + leaves * (leaf + building)) + hits;
        Some(Forecast { cycles, leaves: passes * leaves })
    }
}

/// The most probes to hold at once. Each takes about 60 bytes with its copies, and a thread may
/// take 64 MB up to n = 24, and 1 GB above.
fn most_probes(n: usize) -> f64 {
    if n <= 24 { 3e5 } else { 8e6 }
}

/// n (n - 1) ... with k factors.
fn falling(n: usize, k: usize) -> f64 {
    (0..k).map(|i| (n - i) as f64).product()
}

/// Unlike `powi`, the same on every platform.
fn power(base: f64, exponent: usize) -> f64 {
    match exponent {
        0 => 1.0,
        _ => power(base * base, exponent / 2) * if exponent % 2 == 1 { base } else { 1.0 },
    }
}
