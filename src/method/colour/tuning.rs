//! A model of the kernel, which says what a job costs and how to run it. No choice changes a count.

use super::job::Job;
use super::lists::{Tags, slab_len};
use super::quarter::Row;
use super::spread::Moments;
use super::sweep::{BAND, MOST_ROWS, QUADS};
use crate::simd::Simd;

const NANOSECONDS_PER_CYCLE: f64 = 0.31;
/// Fewer leave the lists too short to fill slabs. More take over 3 GB/s from memory at n = 30.
const MOST_HELD: usize = 4_000_000;
/// The sweep counts in bytes, and recounts those that fill up. Cells must seldom do so.
const MOST_HITS_TO_SWEEP: f64 = 25.0;
/// The most placements that the sweep keeps as lanes.
const MOST_LANES: f64 = 2e6;

/// The kernel's two ways to fill a table.
#[derive(Clone, Copy)]
pub enum Way {
    Lists,
    Sweep,
}

/// How a product is run.
pub enum Plan {
    /// By job.
    Lists(Vec<ListTuning>),
    /// By job, the queens in a head.
    Sweep { depths: [usize; 2] },
}

#[derive(Clone, Copy)]
pub struct ListTuning {
    /// The bases in a batch, which share their lists: a power of two.
    pub bases: usize,
    /// The placements that a level should hold at once. The seeds are taken in as many passes as that needs.
    pub most_held: usize,
    /// Whether to try pruning the lists.
    pub looks_ahead: bool,
    pub cycles: f64,
}

/// Takes the number of some choices, which go from the cheapest, and picks one.
pub type Choose<'a> = &'a (dyn Fn(usize) -> usize + Sync);

impl Plan {
    pub fn choose(shapes: &[Shape], is_crosswise: bool, machine: Machine, choose: Choose) -> Self {
        let lists: Vec<Vec<_>> = shapes.iter().map(|shape| shape.by_lists(machine)).collect();
        let sweeps: Vec<Vec<_>> =
            shapes.iter().filter(|_| is_crosswise).map(|shape| shape.by_sweep(machine)).collect();
        let least = |jobs: &[Vec<(f64, usize)>]| {
            jobs.iter().map(|choices| choices.first().map_or(f64::INFINITY, |best| best.0)).sum::<f64>()
        };
        let pick = |choices: &Vec<(f64, usize)>| choices[choose(choices.len())];
        let can_sweep = is_crosswise && least(&sweeps).is_finite();
        if can_sweep && choose(2) == usize::from(least(&lists) < least(&sweeps)) {
            return Self::Sweep { depths: [0, 1].map(|job| pick(&sweeps[job]).1) };
        }
        let tuning = |(choices, shape): (_, &Shape)| {
            let (cycles, bases) = pick(choices);
            let looks_ahead = shape.is_crowded() != (choose(2) == 1);
            ListTuning { bases, most_held: MOST_HELD >> choose(16), looks_ahead, cycles }
        };
        Self::Lists(lists.iter().zip(shapes).map(tuning).collect())
    }
}

/// What the model knows of a quarter.
#[derive(Clone, Copy)]
pub struct Extent {
    pub rows: usize,
    /// The columns that its sets are drawn from.
    pub width: usize,
    /// The share of its squares that are usable.
    pub density: f64,
}

impl Extent {
    pub fn open(rows: usize, width: usize) -> Self {
        Self { rows, width, density: 1.0 }
    }

    /// Of `size` of these rows.
    pub fn of(size: usize, rows: &[Row], n: usize) -> Self {
        let rows = || rows.iter().filter(|row| row.usable.len() > 1);
        let columns = rows().fold(0, |all, row| all | row.usable.0).count_ones() as usize;
        let squares: usize = rows().map(|row| row.usable.len()).sum();
        Self {
            rows: size,
            width: columns.min(n.div_ceil(2)).max(size),
            density: squares.max(1) as f64 / (rows().count() * columns).max(1) as f64,
        }
    }

    /// The ways to choose some of its columns.
    pub fn sets(self, size: usize) -> f64 {
        falling(self.width, size) / falling(size, size)
    }
}

fn cheapest_first(choices: impl Iterator<Item = (f64, usize)>) -> Vec<(f64, usize)> {
    let mut choices: Vec<_> = choices.collect();
    choices.sort_by(|a, b| a.0.total_cmp(&b.0));
    choices
}

/// n (n - 1) ... with k factors.
fn falling(n: usize, k: usize) -> f64 {
    (0..k).map(|i| (n - i) as f64).product()
}

/// A job, as the model sees it.
#[derive(Clone, Copy)]
pub struct Shape {
    pub n: usize,
    /// How widely its queens are spread, against those of a whole board.
    pub breadth: f64,
    pub first: Extent,
    pub second: Extent,
    pub bases: usize,
    /// The targets that a base has, as a share of the sets of `second`.
    pub wanted: f64,
    /// The same for the sets on the way to them.
    pub needed: f64,
    pub row_sets: usize,
    /// As in [`Job`].
    pub reuse: usize,
}

/// What the model knows of an instruction set.
#[derive(Clone, Copy)]
pub struct Machine {
    slab_len: f64,
    /// The vectors in 32 bytes.
    vectors: f64,
    most_bases: usize,
}

impl Machine {
    pub fn of<S: Simd>(n: usize) -> Self {
        Self {
            slab_len: slab_len::<S>() as f64,
            vectors: 32.0 / S::BYTES as f64,
            most_bases: Tags::most::<S>(n),
        }
    }
}

impl Shape {
    pub fn of(job: &Job) -> Self {
        let second = Extent::of(job.lattice.size(), &job.second_rows, job.n);
        let cells: usize = job.bases.iter().map(|base| base.reach).sum();
        let last = second.rows.saturating_sub(2);
        let variance = Moments::of(job.typical_rows().map(i64::from)).variance();
        Self {
            n: job.n,
            breadth: (0.5 + 6.0 * variance / (job.n * job.n).max(1) as f64).sqrt(),
            first: Extent::of(job.first_rows.len(), &job.first_rows, job.n),
            second,
            bases: job.bases.len(),
            wanted: cells as f64 / job.bases.len() as f64 / second.sets(second.rows),
            needed: job.lattice.sets(last, cells / job.bases.len()) as f64 / second.sets(last),
            row_sets: job.row_sets().len(),
            reuse: job.reuse,
        }
    }

    /// Roughly the nanoseconds that it takes on a machine with 32-byte vectors: infinitely many, if it cannot be done.
    pub fn cost(&self, way: Way) -> f64 {
        let machine = Machine { slab_len: 128.0, vectors: 1.0, most_bases: Tags::most_on(self.n).min(16) };
        let choices = match way {
            Way::Lists => self.by_lists(machine),
            Way::Sweep => self.by_sweep(machine),
        };
        NANOSECONDS_PER_CYCLE * choices.first().map_or(f64::INFINITY, |best| best.0)
    }

    /// The cycles for each number of bases in a batch, the least first.
    fn by_lists(&self, machine: Machine) -> Vec<(f64, usize)> {
        let batches = (0..=machine.most_bases.ilog2()).map(|bits| 1 << bits);
        cheapest_first(batches.map(|bases| (self.seeding() + self.lists(machine, bases), bases)))
    }

    /// The same for each depth of a head. There are none if the tables are too large.
    fn by_sweep(&self, machine: Machine) -> Vec<(f64, usize)> {
        let lanes = self.placements(self.second) * self.second.sets(self.second.rows) * self.row_sets as f64;
        let is_small =
            self.first.rows <= MOST_ROWS && lanes <= MOST_LANES && self.hits() <= MOST_HITS_TO_SWEEP;
        let depths = (0..=self.second.rows.min(3)).filter(|_| is_small);
        cheapest_first(depths.map(|depth| (self.seeding() + self.sweep(machine, depth), depth)))
    }

    fn seeding(&self) -> f64 {
        2e4 + self.bases as f64 * (300.0 + 20.0 * self.placements(self.first))
    }

    /// The chance that some queens leave a square free. They crowd on about 0.7 n diagonals each way,
    /// and the later rows are the outer ones, which they attack less. Fitted to sampled searches.
    fn survival(&self, queens: usize) -> f64 {
        let later = queens.saturating_sub(self.first.rows) as f64;
        let crowded = (0.66 * self.n as f64).max(0.77 * self.n as f64 - 2.0) * self.breadth;
        let diagonals = crowded + 0.04 * later * later + if later == 0.0 { 1.0 } else { 0.5 };
        let free = (1.0 - queens as f64 / diagonals).max(0.1);
        free * free
    }

    /// Those of one quarter alone, in one set of columns.
    fn placements(&self, quarter: Extent) -> f64 {
        (0..quarter.rows)
            .map(|row| (quarter.rows - row) as f64 * quarter.density * self.survival(row))
            .product()
    }

    /// The placements that each seed leads to, with this many queens in the second quarter.
    pub fn growth(&self, queens: usize) -> f64 {
        let Extent { width, density, .. } = self.second;
        (0..queens).map(|row| (width - row) as f64 * density * self.survival(self.first.rows + row)).product()
    }

    /// Whether a row is often left with no free square, so that looking ahead may pay.
    fn is_crowded(&self) -> bool {
        let [before, last] = [3, 2].map(|left| self.growth(self.second.rows.saturating_sub(left)));
        last < 2.0 * before
    }

    /// By what share a row at the edge has more free squares than one in the centre.
    pub fn edge(&self) -> f64 {
        5.0 * ((self.first.rows + self.second.rows) as f64 / self.n.max(1) as f64).powi(3)
    }

    fn targets(&self) -> f64 {
        self.wanted * self.second.sets(self.second.rows)
    }

    fn hits(&self) -> f64 {
        self.placements(self.first) * self.growth(self.second.rows) / self.second.sets(self.second.rows)
    }

    /// How many different first rows the sets have, with this many rows left.
    fn branches(&self, rows_left: usize) -> f64 {
        1.0 + (self.row_sets.max(1) - 1) as f64 * 0.85 * 0.45f64.powi(rows_left as i32)
    }

    /// The figures here and in `sweep` are cycles, rounded from profiles of the AVX2 kernel.
    fn lists(&self, machine: Machine, together: usize) -> f64 {
        let Extent { rows, width, .. } = self.second;
        let cells = self.bases as f64 * self.targets() * self.row_sets as f64;
        let Some(last) = rows.checked_sub(2) else {
            return cells * (3000.0 + 30.0 * self.placements(self.first));
        };
        let batches = self.bases.div_ceil(together) as f64;
        let bases = self.bases as f64 / batches;
        let needed = self.needed;
        let held = |queens: usize| needed * bases * self.placements(self.first) * self.growth(queens);
        let passes = ((0..last).map(held).fold(0.0, f64::max) / MOST_HELD as f64).ceil().max(1.0);
        let filter = |queens: usize| {
            let links = passes * needed * self.second.sets(queens) * queens as f64;
            self.branches(rows - queens)
                * (30.0 * links
                    + (0.25 + 0.6 * machine.vectors) * held(queens - 1) * (width - queens + 1) as f64)
        };
        let lists = passes * needed * self.second.sets(last);
        let len = held(last) / lists / bases;
        // Each base is as deep in the slabs as the fullest.
        let fullest = len + 0.5 * f64::from(together.ilog2()) * (len + 0.15 * len * len).sqrt();
        let slabs =
            (fullest * together as f64 / machine.slab_len + 0.5).max(1.0) * (2.0 * len * bases).min(1.0);
        let dealing = if together > 1 { 4.5 * len * bases + 40.0 * slabs } else { 0.0 };
        let slicing = lists
            * self.branches(2)
            * (100.0 + dealing + slabs * (130.0 + 1.3 * machine.slab_len * machine.vectors));
        let pairs = passes * self.targets() * (rows * (rows - 1) / 2 * self.row_sets) as f64;
        let counters = if together > 1 { 4.0 * self.targets() * self.row_sets as f64 } else { 0.0 };
        batches * ((1..=last).map(filter).sum::<f64>() + slicing + pairs * (3.0 + 2.3 * slabs) + counters)
            + 2.5 * cells
    }

    fn sweep(&self, machine: Machine, depth: usize) -> f64 {
        let Extent { rows, width, density } = self.second;
        let bases = self.bases as f64;
        let bands = self.bases.div_ceil(BAND) as f64;
        let harmony = |queens: usize| (0..queens).map(|row| density * self.survival(row)).product::<f64>();
        let probes = |queens: usize| {
            self.placements(self.first) * self.growth(queens) / falling(width, queens) / harmony(queens)
        };
        let heads = |queens: usize| {
            self.branches(rows + 1 - queens).powf(0.6 * queens as f64)
                * falling(width, queens)
                * harmony(queens)
        };
        let heads_per_cell = falling(rows, depth) * harmony(depth);
        let lanes = self.placements(self.second) / heads_per_cell;
        let quads = heads_per_cell * (lanes / 4.0 + 0.4 * lanes.min(1.0)).max(1.0 - (-1.3 * lanes).exp());
        let tables = self.row_sets as f64;
        let slabs = tables * self.targets() * quads / QUADS as f64 + 0.5 * heads(depth);
        let step = machine.vectors * (3.6 + 0.5 * self.first.rows.div_ceil(2) as f64);
        let slab = bases * (probes(depth) * step + 5.0 + 20.0 * machine.vectors)
            + bands * 15.0 * (self.first.rows * self.first.width) as f64;
        let filters = heads(depth) * (bases * (probes(depth.saturating_sub(1)) + 15.0) + 300.0 * bands);
        let building =
            70.0 * self.placements(self.second) * self.second.sets(rows) * self.wanted.max(1.0) * tables;
        slabs * slab + filters + building / self.reuse as f64
    }
}
