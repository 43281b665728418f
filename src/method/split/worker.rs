//! One thread's way through a batch of units.

use super::Split;
use super::join::Term;
use super::lanes::Lanes;
use super::side::Colour;
use super::table::Table;
use super::tally::{Job, Tally};
use super::thinning::Thinning;
use super::tile::Tile;
use super::tuning::{Machine, Retune};
use crate::method::{Report, Worker};
use crate::simd::{Simd, vectorised};
use crate::{Cancel, Error};
use fastrand::Rng;
use std::time::Instant;

pub struct SplitWorker<'a, S> {
    simd: S,
    split: &'a Split,
    retune: Retune<'a>,
    pub tally: Tally<S>,
    /// By colour.
    lanes: [Lanes; 2],
    pub tables: [Table; 2],
    strip: Vec<u16>,
}

impl<S: Simd> Worker for SplitWorker<'_, S> {
    fn count_reporting(
        &mut self,
        batch: &[usize],
        cancel: &Cancel,
        report: Report,
    ) -> Result<Vec<u128>, Error> {
        let (mut sums, everything, tiles) =
            (vec![0; batch.len()], Thinning::none(), Tile::cut(self.split, batch));
        let (mut steps_done, steps) = (0.0, (tiles.len() * batch.len()) as f64);
        for tile in &tiles {
            let jobs = self.prepare(tile, &everything)?;
            for (&even_rows, sum) in tile.even_rows.iter().zip(&mut sums) {
                *sum += self.count_terms(tile, &jobs, even_rows, cancel, &mut |share| {
                    report((steps_done + share) / steps)
                })?;
                steps_done += 1.0;
            }
        }
        Ok(sums)
    }

    /// Takes one tile, some of its even rows, and if that is still too much, some of its prefixes.
    fn sample(&mut self, batch: &[usize], share: f64, rng: &mut Rng, cancel: &Cancel) -> Result<f64, Error> {
        let tiles = Tile::cut(self.split, batch);
        let Some(tile) = rng.choice(&tiles) else { return Ok(0.0) };
        let one_in = ((1.0 / share / tiles.len() as f64) as usize).max(1);
        let [of_rows, of_prefixes] = match batch.len() {
            1 => [1, one_in],
            units => [one_in.min(units), 1],
        }
        .map(|one_in| Thinning::new(one_in, rng.usize(..one_in)));
        let start = Instant::now();
        let jobs = self.prepare(tile, &of_prefixes)?;
        for &even_rows in tile.even_rows.iter().filter(|_| of_rows.keeps_next()) {
            of_rows.account(|| self.count_terms(tile, &jobs, even_rows, cancel, &mut drop))?;
        }
        Ok((start.elapsed().as_secs_f64() + of_rows.saved_seconds() + of_prefixes.saved_seconds())
            * tiles.len() as f64)
    }
}

impl<'a, S: Simd> SplitWorker<'a, S> {
    pub fn new(simd: S, split: &'a Split, retune: Retune<'a>) -> Self {
        let (lanes, tables) = Default::default();
        Self { simd, split, retune, tally: Tally::new(simd), lanes, tables, strip: vec![] }
    }

    /// Tunes both colours, and stores the lanes that will be used again.
    fn prepare<'b>(&mut self, tile: &'b Tile, thinning: &'b Thinning) -> Result<[Job<'b>; 2], Error> {
        let jobs = Colour::BOTH.map(|colour| {
            let shape = tile.shape(colour);
            let (tuning, forecast) = shape.tune(Machine::of::<S>());
            tile.job(colour, (self.retune)(tuning, &shape), forecast, thinning)
        });
        for (job, lanes) in jobs.iter().zip(&mut self.lanes).filter(|(job, _)| job.stored) {
            lanes.store(self.simd, job.source)?;
        }
        Ok(jobs)
    }

    /// The sum of a tile's terms that have these even rows.
    fn count_terms(
        &mut self,
        tile: &Tile,
        jobs: &[Job; 2],
        even_rows: usize,
        cancel: &Cancel,
        report: Report,
    ) -> Result<u128, Error> {
        let (simd, Tile { problem, layer, odd_rows, .. }) = (self.simd, tile);
        let mut live =
            odd_rows.iter().enumerate().filter(|&(_, &odd)| layer.is_live(even_rows, odd)).peekable();
        if live.peek().is_none() {
            return Ok(0);
        }
        let (mut cycles_done, cycles) = (0.0, jobs[0].forecast.cycles + jobs[1].forecast.cycles);
        for (colour, job) in Colour::BOTH.into_iter().zip(jobs) {
            let (table, lanes) = (&mut self.tables[colour as usize], &mut self.lanes[colour as usize]);
            let [lane_cells, probe_cells] = tile.cells(colour, even_rows);
            table.reset::<S>(odd_rows.len(), lane_cells, probe_cells)?;
            let mut leaves = 0.0;
            self.tally.count(job, tile.probes(colour, even_rows), lanes, table, cancel, &mut || {
                leaves += 1.0;
                report(
                    (cycles_done + job.forecast.cycles * (leaves / job.forecast.leaves).min(1.0)) / cycles,
                );
            })?;
            cycles_done += job.forecast.cycles;
        }
        let join = |(index, &odd_rows)| {
            let term = Term { problem, layer, rows: [even_rows, odd_rows], index };
            vectorised!(simd, term.join(simd, &self.tables, &mut self.strip, cancel))
        };
        live.map(join).sum()
    }
}
