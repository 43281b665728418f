//! The weights by which the split's units are dealt out to shards.
//!
//! They are frozen: a shard's members follow from them, and shards that were begun must stay the same.
//! They are rough nanoseconds for a bit-sliced sweep of all pairs of placements, and say nothing of
//! today's multiplier. Only the four basic operations are used, which round alike on every machine.

use super::layer::Layer;
use super::side::{Colour, Parity, Side, from_centre};
use crate::board::{Lines, Problem};
use crate::method::colour::Packed;
use std::ops::Range;

/// One colour's work is taken to be proportional to its pairs of placements.
struct ColourWeights {
    /// By rank, the expected placements of the even rows' quarter and of the odd rows'.
    even: Vec<f64>,
    odd: Vec<f64>,
    per_pair: f64,
}

pub struct LayerWeights([ColourWeights; 2]);

impl LayerWeights {
    pub fn new(problem: &Problem, layer: &Layer) -> Self {
        Self(Colour::BOTH.map(|colour| {
            let quarter = |side: &Side| Quarter::new(problem, colour, side.lines(colour));
            let sizes =
                |sides: &[Side]| sides.iter().map(|side| quarter(side).placements).collect::<Vec<_>>();
            let typical = |sides: &[Side], rows: Parity| {
                let cells = layer.columns(colour.columns_of(rows)).len();
                Extent::new(&quarter(&sides[sides.len() / 2]), cells)
            };
            let sweep = Sweep {
                n: problem.size(),
                probes: typical(layer.even_rows(), Parity::Even),
                lanes: typical(layer.odd_rows(), Parity::Odd),
                terms: layer.odd_rows().len().min(8) as f64,
                reuse: layer.even_rows().len().min(8) as f64,
            };
            let even = sizes(layer.even_rows());
            let odd = sizes(layer.odd_rows());
            let pairs = sweep.terms * even[even.len() / 2] * odd[odd.len() / 2];
            ColourWeights { even, odd, per_pair: 0.3 * sweep.least_cycles() / pairs.max(1.0) }
        }))
    }

    pub fn unit(&self, layer: &Layer, even_rows: usize, odd_rows: Range<usize>) -> f64 {
        let [even, odd] = layer.reach(even_rows).columns.map(|columns| columns as f64);
        let share =
            even * odd / (layer.columns(Parity::Even).len() * layer.columns(Parity::Odd).len()) as f64;
        let sweeps = |odd_rows: usize| {
            self.0.iter().map(move |colour| colour.per_pair * colour.even[even_rows] * colour.odd[odd_rows])
        };
        let live = odd_rows.filter(|&odd_rows| layer.is_live(even_rows, odd_rows));
        match live.map(|odd_rows| share * sweeps(odd_rows).sum::<f64>() + 0.3 * even * odd).sum() {
            0.0 => 500.0,
            terms => 500.0 + terms + 12.0 * self.0.iter().map(|colour| colour.even[even_rows]).sum::<f64>(),
        }
    }
}

struct Quarter {
    /// Those that have a choice.
    rows: usize,
    width: usize,
    /// As if rows met only in pairs.
    placements: f64,
}

impl Quarter {
    fn new(problem: &Problem, colour: Colour, lines: Lines) -> Self {
        let n = problem.size();
        let mut lines: Vec<usize> = lines.iter().filter(|&row| problem.rows[row].len() != 1).collect();
        lines.sort_by_key(|&row| from_centre(row, n));
        // A row's usable columns, and their falling and rising diagonals.
        let masks = |&row: &usize| {
            let usable = u64::from(Packed::from(problem.rows[row] & colour.crossing(row, n)).0);
            let first_column = (row + colour as usize) % 2;
            [usable, usable << ((first_column + n - 1 - row) / 2), usable << (n + (first_column + row) / 2)]
        };
        let rows: Vec<[u64; 3]> = lines.iter().map(masks).collect();
        let harmony = |a: &[u64; 3], b: &[u64; 3]| {
            let clashes = (a[1] & b[1] | a[2] & b[2]).count_ones();
            let pairs = a[0].count_ones() * b[0].count_ones() - (a[0] & b[0]).count_ones();
            1.0 - f64::from(clashes) / f64::from(pairs.max(1))
        };
        let width = rows.iter().fold(0, |all, row| all | row[0]).count_ones() as usize;
        let choices = |(depth, row): (usize, &[u64; 3])| {
            let harmony: f64 = rows[..depth].iter().map(|earlier| harmony(row, earlier)).product();
            f64::from(row[0].count_ones()) * (1.0 - depth as f64 / width.max(1) as f64).max(0.0) * harmony
        };
        Self { rows: rows.len(), width, placements: rows.iter().enumerate().map(choices).product() }
    }
}

#[derive(Clone, Copy)]
struct Extent {
    rows: usize,
    width: usize,
    per_cell: f64,
    cells: f64,
}

impl Extent {
    fn new(quarter: &Quarter, cells: usize) -> Self {
        let rows = quarter.rows;
        let width = quarter.width.max(rows);
        let all_cells = falling(width, rows) / falling(rows, rows);
        Self { rows, width, per_cell: quarter.placements / all_cells, cells: all_cells.min(cells as f64) }
    }

    fn share(&self, depth: usize) -> f64 {
        falling(self.rows, depth) / falling(self.width, depth)
    }

    fn prefixes(&self, depth: usize) -> f64 {
        falling(self.width, depth)
            * power(1.0 - 1.1 / self.width.max(2) as f64, depth * depth.saturating_sub(1) / 2)
    }
}

struct Sweep {
    n: usize,
    probes: Extent,
    lanes: Extent,
    terms: f64,
    reuse: f64,
}

impl Sweep {
    fn least_cycles(&self) -> f64 {
        let Extent { rows, per_cell, cells, .. } = self.probes;
        let most_probes = if self.n <= 24 { 3e5 } else { 8e6 };
        let fits = |&depth: &usize| {
            per_cell * cells / self.probes.prefixes(depth) <= most_probes
                && self.group_sizes(rows - depth, 4).is_some()
        };
        let shallowest = (0..rows).find(fits).unwrap_or(rows);
        let mut cycles = vec![];
        for probe_depth in shallowest..=rows.min(shallowest + 1) {
            for lane_depth in 0..=self.lanes.rows.min(7) {
                for sizes in (2..=4).filter_map(|groups| self.group_sizes(rows - probe_depth, groups)) {
                    cycles.extend(
                        [false, true].map(|sparse| self.cycles(probe_depth, lane_depth, &sizes, sparse)),
                    );
                }
            }
        }
        cycles.into_iter().min_by(f64::total_cmp).expect("the shallowest depth has a grouping")
    }

    fn group_sizes(&self, rows: usize, groups: usize) -> Option<Vec<usize>> {
        let sizes: Vec<usize> = (0..groups).map(|group| (rows + groups - 1 - group) / groups).collect();
        let slots = || sizes.iter().map(|&rows| self.n.div_ceil(2).pow(rows as u32)).sum::<usize>();
        (rows <= 3 * groups && 193 + slots() <= 8192).then_some(sizes)
    }

    fn harmony(&self, a: usize, b: usize) -> f64 {
        let width = (self.probes.width + self.lanes.width) as f64 / 2.0;
        power(1.0 - 1.25 / (width - 0.34 * (a + b) as f64).max(1.5), a * b)
    }

    fn cycles(&self, probe_depth: usize, lane_depth: usize, group_sizes: &[usize], sparse: bool) -> f64 {
        let Self { probes, lanes, terms, .. } = *self;
        let passes = probes.prefixes(probe_depth);
        let heads_at = |depth: usize| lanes.prefixes(depth) * self.harmony(probe_depth, depth);
        let heads = heads_at(lane_depth);
        let listed = probes.per_cell * probes.cells / passes;
        let kept_at =
            |depth: usize| listed * self.harmony(probes.rows, depth) / self.harmony(probe_depth, depth);
        let runs = probes.cells * probes.share(probe_depth);
        let lane_cells = terms * lanes.cells * lanes.share(lane_depth);
        let placements = terms * lanes.per_cell * lanes.cells * self.harmony(probe_depth, lanes.rows) / heads;
        let per_cell = placements / lane_cells;
        let padded = lane_cells * (per_cell + 3.5 * per_cell.min(1.0)).max(8.0 * per_cell / (per_cell + 0.3));
        let slabs = (if sparse { placements } else { padded } / 512.0 + 0.5).max(1.0);

        let products = group_sizes.iter().copied().filter(|&rows| rows > 1);
        let recipes: f64 = products.clone().map(|rows| probes.prefixes(rows)).sum();
        let live = |rows: usize| probes.prefixes(rows) * self.harmony(rows, lane_depth + probe_depth);
        let slots = products.map(live).sum::<f64>() + (probes.rows * probes.width) as f64;
        let misses = (1.0 - 360.0 / slots).max(0.0);
        let loads = group_sizes.len() as f64;
        let step =
            0.4 * misses * loads + if sparse { 1.0 + 2.0 * 0.55 * loads } else { 2.0 * (1.0 + 0.5 * loads) };
        let fold = if sparse { 0.0 } else { 5.0 * runs + 10.0 * probes.cells };
        let slab = 150.0 + kept_at(lane_depth) * step + fold + slots * (4.0 + 2.0 * misses);
        let head = 300.0 + slabs * slab + 2.0 * recipes + if sparse { 0.0 } else { 8.0 * probes.cells };
        let filter =
            |depth: usize| heads_at(depth) * ((0.3 + 0.3 * 2.0) * kept_at(depth - 1) + 3.0 * probes.cells);
        let filters: f64 = (1..=lane_depth).map(filter).sum();
        let reuse = if probe_depth == 0 { self.reuse } else { 1.0 };
        let building = (40.0 * placements + 1000.0 * slabs + 3.0 * terms * lanes.cells) / reuse;
        let pairs = terms * probes.per_cell * probes.cells * lanes.per_cell * lanes.cells;
        let hits = if sparse { 35.0 * pairs * self.harmony(probes.rows, lanes.rows) } else { 0.0 };
        passes * (5000.0 + 30.0 * listed + filters + heads * (head + building)) + hits
    }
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
