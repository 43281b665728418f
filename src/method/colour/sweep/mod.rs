//! The sweep, for small tables. It tests pairs of whole quarters, 512 at a step.
//!
//! `lanes` holds the second quarters, a `slab` at a time, and `probes` the first, both from a `listing`. `fill` makes them meet through
//! the `slots` that a probe's `code` names, and `dense` or `sparse` takes the hits to a `table`. `join` multiplies two tables.

mod code;
mod dense;
mod fill;
mod join;
mod lanes;
mod listing;
mod probes;
mod slab;
mod slots;
mod sparse;
mod table;

use super::job::{Crosswise, Job};
use super::lattice::Lattice;
use super::tuning::SweepOptions;
use crate::Error;
use crate::method::pace::Pace;
use crate::simd::{Simd, vectorised};
pub use code::{Coding, LONGEST_PART, MOST_PARTS, MOST_ROWS};
use fill::Filler;
use join::{Factor, Joiner};
use lanes::Lanes;
use listing::Listing;
pub use slab::SLAB;
use table::Table;

/// The most bases that are swept together.
pub const BAND: usize = 256;

pub struct Sweep<S: Simd> {
    simd: S,
    filler: Filler,
    /// For each of the two jobs. Lanes are kept for as long as they serve.
    lanes: [Option<Lanes>; 2],
    /// For each job, a lattice whose first targets are its bases.
    bases: [Option<Lattice>; 2],
    /// The seeds first, and room to work in.
    listings: Vec<Listing>,
    tables: [Table; 2],
    joiner: Joiner<S>,
}

impl<S: Simd> Sweep<S> {
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            filler: Filler::new(),
            lanes: [None, None],
            bases: [None, None],
            listings: vec![Listing::default(), Listing::default()],
            tables: Default::default(),
            joiner: Joiner::new(),
        }
    }

    pub fn sum(
        &mut self,
        jobs: [&Job; 2],
        options: [SweepOptions; 2],
        join: &Crosswise,
        pace: &mut Pace,
    ) -> Result<u128, Error> {
        for (own, job) in jobs.into_iter().enumerate() {
            let row_sets = job.row_sets();
            let kept = self.lanes[own].as_mut().and_then(|lanes| lanes.serve(job, &row_sets, &options[own]));
            let tuning = kept.unwrap_or(options[own].tunings[0].1);
            let lanes = match self.lanes[own].take().filter(|_| kept.is_some()) {
                Some(lanes) => lanes,
                None => pace.thinning.shared(job.reuse, || {
                    Lanes::new(self.simd, job, &row_sets, tuning, &mut self.listings, pace.cancel)
                })?,
            };
            let lanes = self.lanes[own].insert(lanes);
            self.tables[own].reset::<S>(lanes.row_sets.len(), job.reach(), job.bases.len())?;
            let coding = Coding { rows: job.first_rows.len(), parts: tuning.parts, width: job.n.div_ceil(2) };
            self.list_seeds(own, job, coding)?;
            self.filler.begin(job, coding);
            let lanes = self.lanes[own].as_ref().expect("just made");
            pace.part(own as f64 / 2.0, 0.5, |pace| {
                self.filler.fill(self.simd, job, &self.listings[0], lanes, &mut self.tables[own], pace)
            })?;
            vectorised!(self.simd, self.tables[own].close());
        }
        let mut sum = 0;
        for term in
            (0..jobs[0].terms.len()).filter(|&term| jobs.iter().all(|job| job.terms[term] != [None; 2]))
        {
            pace.cancel.check()?;
            let factors = [0, 1].map(|own| {
                debug_assert!(jobs[own].terms[term][1].is_none());
                let row_sets = &self.lanes[own].as_ref().expect("both have been filled").row_sets;
                let row_set = row_sets.iter().position(|&set| Some(set) == jobs[own].terms[term][0]);
                Factor {
                    job: jobs[own],
                    table: &self.tables[own],
                    row_set: row_set.expect("the lanes serve the job"),
                }
            });
            sum += vectorised!(self.simd, self.joiner.sum(self.simd, &factors, term, join));
        }
        Ok(sum)
    }

    fn list_seeds(&mut self, own: usize, job: &Job, coding: Coding) -> Result<(), Error> {
        let bases = || job.bases.iter().map(|base| base.columns);
        let kept = self.bases[own]
            .take()
            .filter(|kept| kept.targets().iter().copied().take(job.bases.len()).eq(bases()));
        let lattice = self.bases[own].insert(kept.unwrap_or_else(|| Lattice::new(bases().collect())));
        let [seeds, spare] = self.listings.first_chunk_mut().expect("there are two at least");
        let rows: Vec<_> = job.first_rows.iter().collect();
        vectorised!(
            self.simd,
            seeds.fill(self.simd, spare, &rows, |row| coding.queens(row), lattice, job.bases.len())
        )
    }
}
