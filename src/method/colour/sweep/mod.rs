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

use super::job::{Job, Pairing, Product, Stream};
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
    /// For each job of a product.
    kept: Vec<Kept>,
    /// The seeds first, and room to work in.
    listings: Vec<Listing>,
    /// The stored one, and that of a stream.
    tables: [Table; 2],
    joiner: Joiner<S>,
}

/// What is kept for as long as it serves.
#[derive(Default)]
struct Kept {
    lanes: Option<Lanes>,
    /// A lattice whose first targets are the bases.
    bases: Option<Lattice>,
}

impl<S: Simd> Sweep<S> {
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            filler: Filler::new(),
            kept: vec![],
            listings: vec![Listing::default(), Listing::default()],
            tables: Default::default(),
            joiner: Joiner::new(),
        }
    }

    /// There are options for each of the product's jobs.
    pub fn sums(
        &mut self,
        product: &Product,
        options: &[SweepOptions],
        pace: &mut Pace,
    ) -> Result<Vec<u128>, Error> {
        self.kept.resize_with(options.len(), Kept::default);
        let share = 1.0 / options.len() as f64;
        let stored = &product.stored[0];
        pace.part(0.0, share, |pace| self.fill(0, stored, &options[0], pace))?;
        let sum = |(own, Stream { job, pairing }): (usize, &Stream)| {
            let Pairing::Crosswise(join) = pairing else { unreachable!("only crosswise products are swept") };
            pace.part(own as f64 * share, share, |pace| self.fill(own, job, &options[own], pace))?;
            let mut sum = 0;
            for term in (0..job.terms.len())
                .filter(|&term| ![job, stored].iter().any(|job| job.terms[term] == [None; 2]))
            {
                pace.cancel.check()?;
                let factors = [(own, job), (0, stored)].map(|(own, job)| {
                    debug_assert!(job.terms[term][1].is_none());
                    let row_sets = &self.kept[own].lanes.as_ref().expect("both have been filled").row_sets;
                    let row_set = row_sets.iter().position(|&set| Some(set) == job.terms[term][0]);
                    Factor {
                        job,
                        table: &self.tables[own.min(1)],
                        row_set: row_set.expect("the lanes serve the job"),
                    }
                });
                sum += vectorised!(self.simd, self.joiner.sum(self.simd, &factors, term, join));
            }
            Ok(sum)
        };
        (1..).zip(&product.streams).map(sum).collect()
    }

    /// Fills the table of the product's job number `own`.
    fn fill(&mut self, own: usize, job: &Job, options: &SweepOptions, pace: &mut Pace) -> Result<(), Error> {
        let row_sets = job.row_sets();
        let served = self.kept[own].lanes.as_mut().and_then(|lanes| lanes.serve(job, &row_sets, options));
        let tuning = served.unwrap_or(options.tunings[0].1);
        let lanes = match self.kept[own].lanes.take().filter(|_| served.is_some()) {
            Some(lanes) => lanes,
            None => pace.thinning.shared(job.reuse, || {
                Lanes::new(self.simd, job, &row_sets, tuning, &mut self.listings, pace.cancel)
            })?,
        };
        let coding = Coding { rows: job.first_rows.len(), parts: tuning.parts, width: job.n.div_ceil(2) };
        self.list_seeds(own, job, coding)?;
        let (lanes, table) = (self.kept[own].lanes.insert(lanes), &mut self.tables[own.min(1)]);
        table.reset::<S>(lanes.row_sets.len(), job.reach(), job.bases.len())?;
        self.filler.begin(job, coding);
        self.filler.fill(self.simd, job, &self.listings[0], lanes, table, pace)?;
        vectorised!(self.simd, table.close());
        Ok(())
    }

    fn list_seeds(&mut self, own: usize, job: &Job, coding: Coding) -> Result<(), Error> {
        let bases = || job.bases.iter().map(|base| base.columns);
        let kept = self.kept[own]
            .bases
            .take()
            .filter(|kept| kept.targets().iter().copied().take(job.bases.len()).eq(bases()));
        let lattice = self.kept[own].bases.insert(kept.unwrap_or_else(|| Lattice::new(bases().collect())));
        let [seeds, spare] = self.listings.first_chunk_mut().expect("there are two at least");
        let rows: Vec<_> = job.first_rows.iter().collect();
        vectorised!(
            self.simd,
            seeds.fill(self.simd, spare, &rows, |row| coding.queens(row), lattice, job.bases.len())
        )
    }
}
