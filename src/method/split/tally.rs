//! Filling one colour's table: every probe meets every lane whose prefix it spares.

use super::fold::fold;
use super::lanes::{Lanes, Leaf, Slab, Source};
use super::probes::{CELLS_PER_BAND, ProbeList, Probes, Run};
use super::quarter::{Diagonals, Placement, Quarter, place};
use super::slots::{Grouping, Slots};
use super::sparse::Hits;
use super::sweep::{Counters, add_overflow, count_hits};
use super::table::Table;
use super::tuning::{Forecast, Tuning};
use crate::simd::{Block, Simd, vectorised};
use crate::{Cancel, Error};

/// The lanes of one colour for some terms, and how to meet them.
pub struct Job<'a> {
    pub source: Source<'a>,
    pub tuning: Tuning,
    /// What the model expects of each list of probes.
    pub forecast: Forecast,
    /// Whether the lanes have been stored. If not, they are made as they are met.
    pub stored: bool,
    pub probe_ranks: &'a [u16],
}

/// The kernel's working memory.
pub struct Tally<S> {
    simd: S,
    probes: Probes,
    sweeper: Sweeper,
    /// The blocks that the sweeps have loaded: a measure of work that noise does not touch.
    pub loads: u64,
}

/// What a slab's sweep works in.
struct Sweeper {
    slots: Slots,
    runs: Vec<Run>,
    counters: Box<Counters>,
    hits: Box<Hits>,
}

impl<S: Simd> Tally<S> {
    pub fn new(simd: S) -> Self {
        let counters = Box::new([Block::ZERO; CELLS_PER_BAND]);
        let sweeper = Sweeper { slots: Slots::new(), runs: vec![], counters, hits: Hits::new() };
        Self { simd, probes: Probes::default(), sweeper, loads: 0 }
    }

    /// Adds to `table` each pair of a placement of `quarter` and a lane that share no diagonal.
    pub fn count(
        &mut self,
        job: &Job,
        mut quarter: Quarter,
        lanes: &mut Lanes,
        table: &mut Table,
        cancel: &Cancel,
        after_leaf: &mut dyn FnMut(),
    ) -> Result<(), Error> {
        let start = quarter.start(Diagonals::NONE);
        let (fixed_rows, rows) = quarter.rows.split_at_mut(job.tuning.probe_depth);
        let grouping =
            Grouping::new(rows.len(), job.source.n, job.tuning.groups).expect("tunings have groupings");
        let code = self.sweeper.slots.assign(rows, grouping);
        let mut passes = vec![];
        place(fixed_rows, Placement { code, ..start }, &mut |fixed| passes.push(fixed));
        for fixed in passes {
            cancel.check()?;
            self.probes.list(rows, fixed, job.probe_ranks, table.probe_cells)?;
            let simd = self.simd;
            let meet = |leaf: Leaf| {
                self.meet(job.tuning, &leaf, fixed.diagonals, table, cancel).map(|()| after_leaf())
            };
            if job.stored {
                lanes.stored(job.source).try_for_each(meet)?;
            } else {
                job.source.thinning.account(|| lanes.stream(simd, job.source, fixed.diagonals, meet))?;
            }
        }
        Ok(())
    }

    fn meet(
        &mut self,
        tuning: Tuning,
        leaf: &Leaf,
        fixed: Diagonals,
        table: &mut Table,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        let mut slabs = leaf.slabs(table.lane_cells).peekable();
        if slabs.peek().is_none() {
            return Ok(());
        }
        let probes = self.probes.sparing(self.simd, leaf.prefix)?;
        if probes.len() == 0 {
            return Ok(());
        }
        self.sweeper.slots.keep_sparing(leaf.prefix.last().copied().unwrap_or(fixed));
        if !tuning.sparse {
            probes.runs(&mut self.sweeper.runs);
        }
        let sweep = match tuning.groups {
            2 => Sweeper::sweep::<S, 2>,
            3 => Sweeper::sweep::<S, 3>,
            _ => Sweeper::sweep::<S, 4>,
        };
        for slab in slabs {
            cancel.check()?;
            self.loads += (probes.len() * tuning.groups) as u64;
            sweep(&mut self.sweeper, self.simd, tuning.sparse, &slab, probes, table);
        }
        Ok(())
    }
}

impl Sweeper {
    fn sweep<S: Simd, const GROUPS: usize>(
        &mut self,
        simd: S,
        sparse: bool,
        slab: &Slab,
        probes: &ProbeList,
        table: &mut Table,
    ) {
        let Self { slots, runs, counters, hits } = self;
        let slots = vectorised!(simd, slots.fill(simd, slab.planes));
        if sparse {
            return vectorised!(simd, hits.visit::<S, GROUPS>(simd, slots, probes, slab.cells, table));
        }
        let (codes, cells) = (&probes.codes[..], &slab.cells[..Block::BYTES]);
        let rows = std::array::from_fn(|byte| table.row_start(cells[byte]));
        for (index, band) in runs.chunks(CELLS_PER_BAND).enumerate() {
            let first = index * CELLS_PER_BAND;
            // The sweep gives the table's rows time to arrive.
            let (rows, start) = (&rows, table.address().wrapping_add(first));
            let prefetch = move |run: usize| {
                let counts = start.wrapping_add(rows[run % 64] + (run & 64));
                simd.prefetch(counts);
                simd.prefetch(counts.wrapping_add(32));
            };
            if vectorised!(simd, count_hits::<S, GROUPS>(simd, slots, codes, band, counters, prefetch)) {
                vectorised!(
                    simd,
                    add_overflow::<S, GROUPS>(simd, slots, (codes, band), counters, (cells, table))
                );
            }
            // The fold takes whole vectors, and the table's padding must stay zero.
            counters[band.len()..band.len().next_multiple_of(S::BYTES / 2)].fill(Block::ZERO);
            let counts = &mut table.counts_mut()[first..];
            vectorised!(simd, fold(simd, counters, band.len(), rows, counts));
        }
    }
}
