//! The kernel's stages, one at a time, for the benchmarks.

use super::Split;
use super::fold::fold;
use super::join::Term;
use super::lanes::Lanes;
use super::probes::{CELLS_PER_BAND, Probes};
use super::quarter::{Diagonals, Placement};
use super::side::Colour;
use super::slots::{Grouping, Slots};
use super::sparse::Hits;
use super::sweep::count_hits;
use super::table::Table;
use super::thinning::Thinning;
use super::tile::Tile;
use super::tuning::Tuning;
use super::worker::SplitWorker;
use crate::Cancel;
use crate::board::Problem;
use crate::method::{Units, Worker};
use crate::simd::{Block, Simd, WithSimd, vectorised};
use std::hint::black_box;
use std::time::Instant;

/// Takes a stage's name, and a function that runs it once.
pub type Measure<'a> = &'a mut dyn FnMut(&str, &mut dyn FnMut());

/// Each stage on real data: white's part of the first heavy unit at n = 20.
pub struct Stages<'a>(pub Measure<'a>);

impl WithSimd for Stages<'_> {
    type Output = ();

    fn with_simd<S: Simd>(self, simd: S) {
        let (measure, split, everything) = (self.0, Split::new(&Problem::open(20)), Thinning::none());
        let unit = split.strips.iter().find(|strip| strip.layer == 1).expect("a second layer").first_unit;
        let tile = &Tile::cut(&split, &[unit])[0];
        let even_rows = tile.even_rows[0];
        let [lane_cells, probe_cells] = tile.cells(Colour::White, even_rows);
        let mut table = Table::default();
        table.reset::<S>(tile.odd_rows.len(), lane_cells, probe_cells).unwrap();

        for sparse in [false, true] {
            let tuning = Tuning { probe_depth: 0, lane_depth: 1 + usize::from(sparse), groups: 3, sparse };
            let (job, mut quarter) = (
                tile.job(Colour::White, tuning, Default::default(), &everything),
                tile.probes(Colour::White, even_rows),
            );
            let (mut lanes, mut probes, mut slots) = (Lanes::default(), Probes::default(), Slots::new());
            let grouping = Grouping::new(quarter.rows.len(), 20, 3).unwrap();
            let start = Placement {
                code: slots.assign(&mut quarter.rows, grouping),
                ..quarter.start(Diagonals::NONE)
            };
            let mut prepare = |name: &str, stage: &mut dyn FnMut()| {
                stage();
                if !sparse {
                    measure(name, stage);
                }
            };
            prepare("list lanes", &mut || lanes.store(simd, job.source).unwrap());
            prepare("list probes", &mut || {
                probes.list(&quarter.rows, start, job.probe_ranks, probe_cells).unwrap()
            });
            let leaf = lanes.stored(job.source).next().unwrap();
            prepare("filter probes", &mut || _ = black_box(probes.sparing(simd, leaf.prefix)));
            slots.keep_sparing(leaf.prefix[leaf.prefix.len() - 1]);
            let (slab, probes) =
                (leaf.slabs(lane_cells).next().unwrap(), probes.sparing(simd, leaf.prefix).unwrap());
            prepare("fill slots", &mut || _ = black_box(vectorised!(simd, slots.fill(simd, slab.planes))));
            let slots = slots.fill(simd, slab.planes);
            if sparse {
                let mut hits = Hits::new();
                measure("sparse sweep", &mut || {
                    vectorised!(simd, hits.visit::<S, 3>(simd, slots, probes, slab.cells, &mut table))
                });
                continue;
            }
            let (mut runs, mut counters) = (vec![], [Block::ZERO; CELLS_PER_BAND]);
            measure("sort runs", &mut || probes.runs(&mut runs));
            probes.runs(&mut runs);
            let band = &runs[..CELLS_PER_BAND];
            measure("sweep a band", &mut || {
                black_box(vectorised!(
                    simd,
                    count_hits::<S, 3>(simd, slots, &probes.codes, band, &mut counters, drop)
                ));
            });
            let rows = std::array::from_fn(|byte| table.row_start(slab.cells[byte]));
            measure("fold a band", &mut || {
                vectorised!(simd, fold(simd, &counters, CELLS_PER_BAND, &rows, table.counts_mut()))
            });
        }

        let (mut worker, cancel, mut strip) =
            (SplitWorker::new(simd, &split, &|tuning, _| tuning), Cancel::new(), vec![]);
        worker.count(&[unit], &cancel).unwrap();
        let term =
            Term { problem: tile.problem, layer: tile.layer, rows: [even_rows, tile.odd_rows[0]], index: 0 };
        measure("join a term", &mut || {
            _ = black_box(vectorised!(simd, term.join(simd, &worker.tables, &mut strip, &cancel)))
        });
    }
}

/// What one layer took.
pub struct LayerWork {
    /// The white queens in odd rows.
    pub layer: usize,
    pub seconds: f64,
    /// The vectors that its sweeps loaded.
    pub loads: u64,
}

/// Counts an empty board on one thread.
pub struct WorkByLayer {
    pub n: usize,
    /// Groups some of the units into batches.
    pub batches: fn(&dyn Units, Vec<usize>) -> Vec<Vec<usize>>,
}

impl WithSimd for WorkByLayer {
    type Output = Vec<LayerWork>;

    fn with_simd<S: Simd>(self, simd: S) -> Vec<LayerWork> {
        let split = Split::new(&Problem::open(self.n));
        let mut worker = SplitWorker::new(simd, &split, &|tuning, _| tuning);
        let measure = |layer: usize| {
            let units = (0..split.len()).filter(|&unit| split.strips[split.strip_of(unit)].layer == layer);
            let start = Instant::now();
            for batch in (self.batches)(&split, units.collect()) {
                worker.count(&batch, &Cancel::new()).unwrap();
            }
            LayerWork {
                layer: split.layers[layer].odd_rows()[0].lines(Colour::White).len(),
                seconds: start.elapsed().as_secs_f64(),
                loads: std::mem::take(&mut worker.tally.loads) * S::PER_BLOCK as u64,
            }
        };
        (0..split.layers.len()).map(measure).collect()
    }
}
