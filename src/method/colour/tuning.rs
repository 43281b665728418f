//! A model of the multiplier, which says what a job costs and how to run it. No choice changes a count.

use super::lists::Tags;
use super::planes::slab_len;
use super::shape::{Census, Extent, Shape, falling};
use super::sweep::{BAND, Coding, LONGEST_PART, MOST_PARTS, MOST_ROWS, SLAB};
use crate::simd::Simd;

const NANOSECONDS_PER_CYCLE: f64 = 0.31;
/// Fewer leave the lists too short to fill slabs. More take too much from memory at n = 30.
const MOST_HELD: usize = 4_000_000;
/// A core of a server has 2 to 4 MB of cache, most of which the level that is being read should have.
const MOST_CACHED: usize = 1 << 17;
/// The sweep counts in bytes, and recounts those that fill up. Cells must seldom do so.
const MOST_HITS_TO_SWEEP: f64 = 25.0;
/// The most placements that the sweep keeps as lanes.
const MOST_LANES: f64 = 3e6;

/// The multiplier's two ways to fill a table.
#[derive(Clone, Copy)]
pub enum Way {
    Lists,
    Sweep,
}

/// How each job of a product is run.
pub enum Approach {
    Lists(Vec<ListTuning>),
    Sweep(Vec<SweepOptions>),
}

/// The tunings of a job with their cycles, the chosen one first. Lanes that are at hand may have another.
pub struct SweepOptions {
    pub tunings: Vec<(f64, SweepTuning)>,
    /// The cycles that new lanes take.
    pub building: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub struct SweepTuning {
    /// The queens in a head: at most two.
    pub depth: usize,
    /// Whether hits are added one by one.
    pub is_sparse: bool,
    /// How many slots a probe has: two or three.
    pub parts: usize,
}

#[derive(Clone, Copy)]
pub struct ListTuning {
    /// The bases in a band, which share their lists: a power of two.
    pub bases: usize,
    /// The placements that a level should hold at once. The seeds are taken in as many passes as that needs.
    pub most_held: usize,
    /// Those of a level that are written through the cache.
    pub most_cached: usize,
    /// The placements that the longest level is expected to hold for each seed.
    pub growth: f64,
    /// Whether to try pruning the lists.
    pub looks_ahead: bool,
    pub cycles: f64,
}

/// Takes the number of some choices, which go from the cheapest, and picks one.
pub type Choose<'a> = &'a (dyn Fn(usize) -> usize + Sync);

impl Approach {
    pub fn choose(shapes: &[Shape], is_crosswise: bool, widths: Widths, choose: Choose) -> Self {
        let models: Vec<Model> = shapes.iter().map(|shape| Model::new(shape, widths)).collect();
        let lists: Vec<Vec<_>> = models.iter().map(Model::by_lists).collect();
        let sweeps: Vec<Vec<_>> = models.iter().filter(|_| is_crosswise).map(Model::by_sweep).collect();
        let by_lists: f64 = lists.iter().map(|choices| least(choices)).sum();
        let by_sweep: f64 = sweeps.iter().map(|choices| least(choices)).sum();
        if is_crosswise && by_sweep.is_finite() && choose(2) == usize::from(by_lists < by_sweep) {
            let options = |(mut tunings, model): (Vec<_>, &Model)| {
                tunings.drain(..choose(tunings.len()));
                SweepOptions { tunings, building: model.building() }
            };
            return Self::Sweep(sweeps.into_iter().zip(&models).map(options).collect());
        }
        let tuning = |(choices, model): (&Vec<_>, &Model)| {
            let (cycles, bases) = choices[choose(choices.len())];
            let looks_ahead = model.is_crowded() != (choose(2) == 1);
            let halvings = choose(16);
            ListTuning {
                bases,
                most_held: MOST_HELD >> halvings,
                most_cached: MOST_CACHED >> halvings,
                growth: model.peak_growth(),
                looks_ahead,
                cycles,
            }
        };
        Self::Lists(lists.iter().zip(&models).map(tuning).collect())
    }
}

impl Way {
    /// Roughly the nanoseconds that a job takes on a machine with 32-byte vectors: infinitely many, if it cannot be done.
    pub fn cost(self, shape: &Shape) -> f64 {
        let widths = Widths { slab_len: 128.0, vectors: 1.0, most_bases: Tags::most_on(shape.n) };
        let model = Model::new(shape, widths);
        let cycles = match self {
            Self::Lists => least(&model.by_lists()),
            Self::Sweep => least(&model.by_sweep()),
        };
        NANOSECONDS_PER_CYCLE * cycles
    }
}

/// About the most bytes that the multiplier holds on a board of this size, with this many counts stored.
pub fn memory(n: usize, stored: usize) -> u64 {
    // About ten levels are full at once, but those of small boards never fill up.
    let lists = (10 * MOST_HELD * size_of::<u64>()).min(1 << n.min(30));
    (size_of::<u16>() * stored + lists) as u64
}

fn least<T>(choices: &[(f64, T)]) -> f64 {
    choices.first().map_or(f64::INFINITY, |best| best.0)
}

fn cheapest_first<T>(choices: impl Iterator<Item = (f64, T)>) -> Vec<(f64, T)> {
    let mut choices: Vec<_> = choices.collect();
    choices.sort_by(|a, b| a.0.total_cmp(&b.0));
    choices
}

/// What the model knows of an instruction set.
#[derive(Clone, Copy)]
pub struct Widths {
    slab_len: f64,
    /// The vectors in 32 bytes.
    vectors: f64,
    most_bases: usize,
}

impl Widths {
    pub fn of<S: Simd>(n: usize) -> Self {
        Self {
            slab_len: slab_len::<S>() as f64,
            vectors: 32.0 / S::BYTES as f64,
            most_bases: Tags::most::<S>(n),
        }
    }
}

/// The figures in its formulas are cycles, rounded from profiles of the AVX2 kernel.
struct Model<'a> {
    shape: &'a Shape,
    census: Census,
    widths: Widths,
}

impl<'a> Model<'a> {
    fn new(shape: &'a Shape, widths: Widths) -> Self {
        Self { shape, census: shape.census(), widths }
    }

    /// The cycles for each number of bases in a band, the least first.
    fn by_lists(&self) -> Vec<(f64, usize)> {
        let bands = (0..=self.widths.most_bases.ilog2()).map(|bits| 1 << bits);
        cheapest_first(bands.map(|bases| (self.lists(bases), bases)))
    }

    /// The same for each tuning of the sweep. There are none if the tables are too large.
    fn by_sweep(&self) -> Vec<(f64, SweepTuning)> {
        let Shape { first, second, .. } = *self.shape;
        let can_code = (1..=MOST_ROWS).contains(&first.rows) && second.rows <= MOST_ROWS;
        let is_small = can_code && self.lanes() <= MOST_LANES && self.hits() <= MOST_HITS_TO_SWEEP;
        let depths = (0..=second.rows.min(2)).filter(|_| is_small);
        let parts = first.rows.div_ceil(LONGEST_PART).max(2)..=first.rows.div_ceil(2).clamp(2, MOST_PARTS);
        let tunings = depths.flat_map(|depth| parts.clone().map(move |parts| (depth, parts)));
        let tunings = tunings.flat_map(|(depth, parts)| {
            [false, true].map(|is_sparse| SweepTuning { depth, is_sparse, parts })
        });
        cheapest_first(tunings.map(|tuning| (self.sweep(tuning), tuning)))
    }

    /// Whether a row is often left with no free square, so that looking ahead may pay.
    fn is_crowded(&self) -> bool {
        let [before, last] =
            [3, 2].map(|left| self.census.growth[self.shape.second.rows.saturating_sub(left)]);
        last < 2.0 * before
    }

    /// The share of the placements that pruning leaves. Several tables have too few rows in common for it.
    fn alive(&self) -> f64 {
        if self.is_crowded() && self.shape.row_sets == 1 { 0.35 } else { 1.0 }
    }

    /// The placements that the longest stored level has for each seed.
    fn peak_growth(&self) -> f64 {
        let stored = &self.census.growth[..self.shape.second.rows.saturating_sub(2)];
        stored.iter().fold(1.0, |most, growth| f64::max(most, self.alive() * self.shape.needed * growth))
    }

    /// Those of one base in all the tables.
    fn cells(&self) -> f64 {
        self.shape.wanted * self.census.sets[self.shape.second.rows] * self.shape.row_sets as f64
    }

    /// The placements of all the second quarters.
    fn lanes(&self) -> f64 {
        self.census.lanes * self.census.sets[self.shape.second.rows] * self.shape.row_sets as f64
    }

    /// In one cell.
    fn hits(&self) -> f64 {
        let rows = self.shape.second.rows;
        self.census.seeds * self.census.growth[rows] / self.census.sets[rows]
    }

    /// How many different first rows the sets have, with this many rows left.
    fn branches(&self, rows_left: usize) -> f64 {
        // The spread law thins out the sets of a crowded colour, and those that are left differ more.
        let kept = 0.42 + 0.08 * self.shape.edge();
        1.0 + (self.shape.row_sets.max(1) - 1) as f64 * 0.85 * kept.powi(rows_left as i32)
    }

    fn lists(&self, together: usize) -> f64 {
        let Shape { second: Extent { rows, width, .. }, needed, .. } = *self.shape;
        let Census { seeds, sets, growth, .. } = &self.census;
        let Widths { slab_len, vectors, .. } = self.widths;
        let all_bases = self.shape.bases as f64;
        let seeding = 2e4 + all_bases * (300.0 + 20.0 * seeds);
        let Some(last) = rows.checked_sub(2) else {
            return seeding + all_bases * self.cells() * (3000.0 + 30.0 * seeds);
        };
        let bands = self.shape.bases.div_ceil(together) as f64;
        let bases = all_bases / bands;
        let held = |queens: usize| self.alive() * needed * bases * seeds * growth[queens];
        let passes = (bases * seeds * self.peak_growth() / MOST_HELD as f64).ceil().max(1.0);
        let filter = |queens: usize| {
            let links = passes * needed * sets[queens] * queens as f64;
            let tests = held(queens - 1) * (width - queens + 1) as f64;
            self.branches(rows - queens) * (30.0 * links + (0.25 + 0.6 * vectors) * tests)
        };
        let lists = passes * needed * sets[last];
        let len = held(last) / lists / bases;
        // Each base is as deep in the slabs as the fullest.
        let fullest = len + 0.5 * f64::from(together.ilog2()) * (len + 0.15 * len * len).sqrt();
        let slabs = (fullest * together as f64 / slab_len + 0.5).max(1.0) * (2.0 * len * bases).min(1.0);
        let dealing = if together > 1 { 4.5 * len * bases + 40.0 * slabs } else { 0.0 };
        let slicing =
            lists * self.branches(2) * (200.0 + dealing + slabs * (130.0 + 1.3 * slab_len * vectors));
        let pairs = passes * self.cells() * (rows * (rows - 1) / 2) as f64;
        let counters = if together > 1 { 4.0 * self.cells() } else { 0.0 };
        let band = (1..=last).map(filter).sum::<f64>() + slicing + pairs * (3.0 + 2.3 * slabs) + counters;
        // Lists of under a few placements a base vary the most, and waste more of their slabs than the above says.
        let waste = 1.0 + 1.5 / (1.0 + 2.0 * len);
        seeding + waste * bands * band + 2.5 * all_bases * self.cells()
    }

    /// The cycles that the sweep's lanes take.
    fn building(&self) -> f64 {
        let sets: f64 = self.census.sets[..=self.shape.second.rows].iter().sum();
        3e4 + 100.0 * sets * self.shape.row_sets as f64 + 45.0 * self.lanes()
    }

    fn sweep(&self, SweepTuning { depth, is_sparse, parts }: SweepTuning) -> f64 {
        let Shape { first, second: Extent { rows, width, .. }, row_sets, .. } = *self.shape;
        let Census { seeds, lanes, growth, harmony, .. } = &self.census;
        let vectors = self.widths.vectors;
        let bases = self.shape.bases as f64;
        let bands = self.shape.bases.div_ceil(BAND) as f64;
        let probes = |queens: usize| seeds * growth[queens] / falling(width, queens) / harmony[queens];
        let head_rows = 1.0 + 0.05 * ((row_sets.max(1) - 1) * depth) as f64;
        let heads = head_rows * falling(width, depth) * harmony[depth];
        let heads_per_cell = falling(rows, depth) * harmony[depth];
        let group = lanes / heads_per_cell;
        let quads = heads_per_cell * (group / 4.0 + 0.4 * group.min(1.0)).max(1.0 - (-1.3 * group).exp());
        let slabs = self.cells() * if is_sparse { *lanes } else { 4.0 * quads } / SLAB as f64 + 0.4 * heads;
        let coding = Coding { rows: first.rows, parts, width: first.width };
        let recipes = |part: usize| -> f64 {
            (2..=coding.rows_of(part).len().max(2)).map(|rows| self.shape.placements(rows, depth)).sum()
        };
        let loads = parts as f64 * (0.4 + 0.6 * vectors);
        let meeting = match is_sparse {
            true => bases * probes(depth) * (3.0 + 0.6 * loads) + 500.0 * bands,
            false => bases * (probes(depth) * (4.0 * vectors + 0.5 * loads) + 2.0 + 8.0 * vectors),
        };
        let blocks = 200.0 + (0..parts).map(recipes).sum::<f64>();
        let slots = bands * (400.0 + blocks * (0.6 + 3.0 * vectors));
        let hits = if is_sparse { 25.0 * self.hits() * self.cells() * bases } else { 0.0 };
        let runs = if is_sparse { 0.0 } else { 11.0 };
        let filters = heads * (bases * (1.6 * probes(depth.saturating_sub(1)) + runs) + 200.0 * bands);
        let seeding = 2e4 + bases * (200.0 + 10.0 * seeds);
        seeding + slabs * (meeting + slots) + hits + filters + self.building() / self.shape.reuse as f64
    }
}
