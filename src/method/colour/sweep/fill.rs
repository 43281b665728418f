//! Filling a table: each probe that spares a head meets its lanes, a slab at a time.

use super::BAND;
use super::dense::{Dense, LONGEST_RUN};
use super::lanes::{Head, Label, Lanes, QUADS, SLAB};
use super::listing::Listing;
use super::probes::{Code, Probes};
use super::slots::Slots;
use super::sparse::Sparse;
use super::table::Table;
use crate::Error;
use crate::method::colour::aligned::Block;
use crate::method::colour::job::Job;
use crate::method::colour::quarter::{Diagonals, Packed, Row};
use crate::method::pace::Pace;
use crate::simd::{Simd, vectorised};

/// The most rows in the first quarter.
pub const MOST_ROWS: usize = 2 * Code::PAIRS;

pub struct Filler<S: Simd> {
    /// All of a band's, those that spare a head but for its last queen, and those that spare it whole.
    probes: [Probes; 3],
    /// By row of the first quarter, the columns that spare the head.
    free: [Packed; MOST_ROWS],
    slots: Slots,
    dense: Dense<S>,
    sparse: Option<Box<Sparse>>,
}

/// A slab, with the labels that are wanted, and the band of bases that it meets.
struct Meeting<'a> {
    planes: &'a [Block],
    labels: &'a [Label],
    is_sparse: bool,
    rows: &'a [Row],
    first_base: usize,
}

impl<S: Simd> Filler<S> {
    pub fn new() -> Self {
        Self {
            probes: Default::default(),
            free: [Packed(0); _],
            slots: Slots::new(),
            dense: Dense::new(),
            sparse: None,
        }
    }

    pub fn fill(
        &mut self,
        simd: S,
        job: &Job,
        seeds: &Listing,
        lanes: &Lanes,
        table: &mut Table,
        pace: &mut Pace,
    ) -> Result<(), Error> {
        let bands = job.bases.len().div_ceil(BAND);
        let band_len = job.bases.len().div_ceil(bands).next_multiple_of(S::BYTES);
        for (band, first) in (0..job.bases.len()).step_by(band_len).enumerate() {
            vectorised!(simd, self.probes[0].take(seeds, first..job.bases.len().min(first + band_len)));
            let len = self.probes[0].codes().len();
            self.probes.iter_mut().try_for_each(|probes| probes.make_room(len))?;
            self.meet_heads(simd, job, lanes, table, first, pace)?;
            (pace.report)((band + 1) as f64 / bands as f64);
        }
        Ok(())
    }

    /// For the band of bases that begins at `first`.
    fn meet_heads(
        &mut self,
        simd: S,
        job: &Job,
        lanes: &Lanes,
        table: &mut Table,
        first: usize,
        pace: &Pace,
    ) -> Result<(), Error> {
        let rows = &job.first_rows;
        let reach = table.targets;
        let is_sparse = lanes.tuning.is_sparse;
        let mut spared = None;
        for head in lanes.heads.iter().filter(|head| usize::from(head.labels[0].target) < reach) {
            pace.cancel.check()?;
            let [all, some, few] = &mut self.probes;
            let [earlier, queens] = head.queens;
            if earlier != Diagonals::NONE && spared.replace(earlier) != Some(earlier) {
                vectorised!(simd, {
                    some.filter::<S, true>(simd, all, earlier);
                    some.find_ends(all)
                });
            }
            let from = if earlier == Diagonals::NONE { all } else { some };
            vectorised!(simd, {
                few.filter::<S, false>(simd, from, queens);
                if !is_sparse {
                    few.find_ends(from)
                }
            });
            for (free, row) in self.free.iter_mut().zip(rows) {
                *free = row.spared_by(queens);
            }
            for skipped in (0..).step_by(LONGEST_RUN) {
                let has_more =
                    !is_sparse && vectorised!(simd, self.dense.list_runs(&self.probes[2], skipped));
                self.meet_slabs(simd, job, head, is_sparse, table, first);
                if !has_more {
                    break;
                }
            }
        }
        Ok(())
    }

    fn meet_slabs(
        &mut self,
        simd: S,
        job: &Job,
        head: &Head,
        is_sparse: bool,
        table: &mut Table,
        first_base: usize,
    ) {
        let rows = &job.first_rows;
        let [half, whole] = match rows.len().div_ceil(2) {
            0..=2 => [Self::meet::<2, 32>, Self::meet::<2, 64>],
            3 => [Self::meet::<3, 32>, Self::meet::<3, 64>],
            _ => [Self::meet::<4, 32>, Self::meet::<4, 64>],
        };
        let wanted = head.labels.partition_point(|label| usize::from(label.target) < table.targets);
        let per_slab = if is_sparse { SLAB } else { QUADS };
        for (planes, labels) in
            head.planes.chunks_exact(2 * job.n).zip(head.labels[..wanted].chunks(per_slab))
        {
            let meet = if 2 * labels.len() <= per_slab { half } else { whole };
            meet(self, simd, &Meeting { planes, labels, is_sparse, rows, first_base }, table);
        }
    }

    /// The labels lie in the slab's first `WIDTH` bytes.
    fn meet<const PAIRS: usize, const WIDTH: usize>(
        &mut self,
        simd: S,
        meeting: &Meeting,
        table: &mut Table,
    ) {
        let Meeting { planes, labels, is_sparse, rows, first_base } = *meeting;
        let codes = self.probes[2].codes();
        let slots = vectorised!(simd, self.slots.fill::<S, WIDTH>(simd, planes, rows, &self.free));
        if is_sparse {
            let sparse = self.sparse.get_or_insert_with(bytemuck::zeroed_box);
            vectorised!(simd, {
                let (counts, lines) = table.lines(first_base, labels);
                sparse.add::<S, PAIRS, WIDTH>(simd, slots, codes, &lines, counts)
            });
        } else {
            let hits = vectorised!(simd, self.dense.count::<PAIRS, WIDTH>(simd, slots, codes));
            vectorised!(simd, table.fold(simd, hits, first_base, labels));
        }
    }
}
