//! Filling a table: each probe that spares a head meets its lanes, a slab at a time.

use super::BAND;
use super::code::Coding;
use super::dense::{Dense, LONGEST_RUN, TILE};
use super::lanes::{Head, Label, Lanes, PIECE, Slab};
use super::listing::Listing;
use super::probes::Probes;
use super::slab::{SLAB, labels_per_slab};
use super::slots::Slots;
use super::sparse::Sparse;
use super::table::{Table, fold};
use crate::Error;
use crate::method::colour::aligned::Block;
use crate::method::colour::job::Job;
use crate::method::colour::quarter::Diagonals;
use crate::method::pace::Pace;
use crate::simd::{Simd, vectorised};

pub struct Filler {
    /// All of a band's, those that spare a head but for its last queen, and those that spare it whole.
    probes: [Probes; 3],
    parts: usize,
    slots: Slots,
    dense: Dense,
    sparse: Option<Box<Sparse>>,
}

impl Filler {
    pub fn new() -> Self {
        Self { probes: Default::default(), parts: 0, slots: Slots::new(), dense: Dense::new(), sparse: None }
    }

    /// Turns to a job whose seeds have this coding.
    pub fn begin(&mut self, job: &Job, coding: Coding) {
        self.parts = coding.parts;
        self.slots.begin(&job.first_rows, coding);
    }

    pub fn fill<S: Simd>(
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
            let bases = first..job.bases.len().min(first + band_len);
            let len = seeds.of_sets(bases.clone()).len() + self.slots.recipes.len();
            self.probes.iter_mut().try_for_each(|probes| probes.make_room(len))?;
            vectorised!(simd, self.probes[0].take(seeds, bases, &self.slots.recipes));
            self.meet_heads(simd, job, lanes, table, first, pace)?;
            (pace.report)((band + 1) as f64 / bands as f64);
        }
        Ok(())
    }

    /// For the band of bases that begins at `first`.
    fn meet_heads<S: Simd>(
        &mut self,
        simd: S,
        job: &Job,
        lanes: &Lanes,
        table: &mut Table,
        first: usize,
        pace: &Pace,
    ) -> Result<(), Error> {
        let reach = table.targets;
        let is_sparse = lanes.tuning.is_sparse;
        let mut spared = None;
        let mut heads =
            lanes.heads.iter().filter(|head| usize::from(head.first_targets[0]) < reach).peekable();
        while let Some(head) = heads.next() {
            let following = heads.peek().copied().unwrap_or(head);
            pace.cancel.check()?;
            let [all, some, few] = &mut self.probes;
            let [earlier, queens] = head.queens;
            if earlier != Diagonals::NONE && spared.replace(earlier) != Some(earlier) {
                vectorised!(simd, {
                    some.filter::<S, true>(simd, all, earlier);
                    some.find_bounds(all)
                });
            }
            let from = if earlier == Diagonals::NONE { all } else { some };
            vectorised!(simd, {
                few.filter::<S, false>(simd, from, queens);
                if !is_sparse {
                    few.find_bounds(from)
                }
            });
            for skipped in (0..).step_by(LONGEST_RUN) {
                let has_more =
                    !is_sparse && vectorised!(simd, self.dense.list_runs(simd, &self.probes[2], skipped));
                self.meet_slabs(simd, job, (head, following), is_sparse, table, first);
                if !has_more {
                    break;
                }
            }
        }
        Ok(())
    }

    fn meet_slabs<S: Simd>(
        &mut self,
        simd: S,
        job: &Job,
        (head, following): (&Head, &Head),
        is_sparse: bool,
        table: &mut Table,
        first_base: usize,
    ) {
        let [half, whole] = match self.parts {
            2 => [Self::meet::<S, 2, 32>, Self::meet::<S, 2, 64>],
            _ => [Self::meet::<S, 3, 32>, Self::meet::<S, 3, 64>],
        };
        let per_slab = labels_per_slab(is_sparse);
        let reach = table.targets;
        let mut slabs = head.slabs(job.n, per_slab, reach).peekable();
        while let Some(slab) = slabs.next() {
            if let Some(next) =
                slabs.peek().copied().or_else(|| following.slabs(job.n, per_slab, reach).next())
            {
                vectorised!(simd, {
                    next.planes.iter().for_each(|plane| simd.prefetch(plane));
                    let labels = next.labels.iter().step_by(size_of::<Block>() / size_of::<Label>());
                    labels.for_each(|label| simd.prefetch(label));
                });
            }
            let meet = if slab.pieces * PIECE <= SLAB / 2 { half } else { whole };
            meet(self, simd, slab, table, first_base);
        }
    }

    /// The wanted lanes lie in the slab's first `WIDTH` bytes.
    fn meet<S: Simd, const PARTS: usize, const WIDTH: usize>(
        &mut self,
        simd: S,
        Slab { planes, labels, pieces }: Slab,
        table: &mut Table,
        first_base: usize,
    ) {
        let codes = self.probes[2].codes();
        let slots = vectorised!(simd, self.slots.fill::<S, WIDTH>(simd, planes, self.probes[2].recipes()));
        let (counts, starts) = table.lines(first_base);
        // Where hits are rare, each lane has a label.
        if let Ok(labels) = <&[Label; SLAB]>::try_from(labels) {
            let sparse = self.sparse.get_or_insert_with(bytemuck::zeroed_box);
            vectorised!(simd, sparse.add::<S, PARTS, WIDTH>(simd, slots, codes, labels, starts, counts));
        } else {
            let mut lines = [[0; 16]; SLAB / PIECE];
            vectorised!(simd, {
                lines
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(labels)
                    .for_each(|(line, &label)| *line = starts.of(label))
            });
            let lines = &lines[..pieces];
            let bases = self.probes[2].bases;
            for first in (0..bases).step_by(TILE) {
                let hits =
                    vectorised!(simd, self.dense.count::<S, PARTS, WIDTH>(simd, slots, codes, first / TILE));
                vectorised!(simd, fold(simd, hits, bases - first, lines, &mut counts[first..]));
            }
        }
    }
}
