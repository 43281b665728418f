//! Filling a table: each probe that spares a head meets its lanes, a slab at a time.

use super::lanes::{Head, Lanes, QUADS};
use super::probes::{Code, LONGEST_RUN, Probes, Run};
use super::table::Table;
use crate::Error;
use crate::method::colour::aligned::Block;
use crate::method::colour::job::Job;
use crate::method::colour::placer::{Placement, Placer};
use crate::method::colour::quarter::{Diagonals, Packed, Row};
use crate::method::pace::Pace;
use crate::simd::{Simd, vectorised};

/// The most bases that are swept together.
pub const BAND: usize = 256;
/// The most rows in the first quarter.
pub const MOST_ROWS: usize = 2 * Code::PAIRS;
/// Enough for a load at any [`Code`] to need no check.
const SLOT_BYTES: usize = 8 << 16 | 64;

/// For one base, the hits of each quad of a slab.
type Hits = [Block; QUADS / 64];

pub struct Filler {
    /// All of a band's, those that spare a head but for its last queen, and those that spare it whole.
    probes: [Probes; 3],
    seeds: Vec<Placement>,
    unsorted: Vec<Run>,
    runs: Vec<Run>,
    /// By row of the first quarter, the columns that spare the head.
    free: [Packed; MOST_ROWS],
    /// For each placement of a pair of rows, the lanes that it spares.
    slots: Vec<Block>,
    hits: Box<[Hits; BAND]>,
}

impl Filler {
    pub fn new() -> Self {
        Self {
            probes: Default::default(),
            seeds: vec![],
            unsorted: vec![],
            runs: vec![],
            free: [Packed(0); _],
            slots: bytemuck::zeroed_vec(SLOT_BYTES / 64),
            hits: bytemuck::zeroed_box(),
        }
    }

    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        job: &Job,
        lanes: &Lanes,
        table: &mut Table,
        pace: &mut Pace,
    ) -> Result<(), Error> {
        let placer = Placer::new(job.first_rows.clone());
        let bands = job.bases.len().div_ceil(BAND);
        let band_len = job.bases.len().div_ceil(bands).next_multiple_of(S::BYTES);
        for (band, bases) in job.bases.chunks(band_len).enumerate() {
            self.probes[0].clear();
            for base in bases {
                self.seeds.clear();
                vectorised!(simd, {
                    placer.place(base.columns, &mut self.seeds);
                    self.probes[0].add_base(&self.seeds)
                });
            }
            let len = self.probes[0].len();
            self.probes.iter_mut().try_for_each(|probes| probes.make_room(len))?;
            self.hits[bases.len()..bases.len().next_multiple_of(S::BYTES)].fill([Block([0; _]); _]);
            self.meet_heads(simd, job, lanes, table, band * band_len, pace)?;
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
        let rows = &job.first_rows;
        let reach = table.targets;
        let mut spared = None;
        for head in lanes.heads.iter().filter(|head| usize::from(head.labels[0].target) < reach) {
            pace.cancel.check()?;
            let [all, some, few] = &mut self.probes;
            let [earlier, queens] = head.queens;
            if earlier != Diagonals::NONE && spared.replace(earlier) != Some(earlier) {
                vectorised!(simd, some.filter::<S, true>(simd, all, earlier));
            }
            let from = if earlier == Diagonals::NONE { all } else { some };
            vectorised!(simd, few.filter::<S, false>(simd, from, queens));
            for (free, row) in self.free.iter_mut().zip(rows) {
                *free = row.spared_by(queens);
            }
            for skipped in (0..).step_by(LONGEST_RUN) {
                let has_more =
                    vectorised!(simd, self.probes[2].runs(skipped, &mut self.unsorted, &mut self.runs));
                self.meet_slabs(simd, job, head, table, first);
                if !has_more {
                    break;
                }
            }
        }
        Ok(())
    }

    fn meet_slabs<S: Simd>(&mut self, simd: S, job: &Job, head: &Head, table: &mut Table, first: usize) {
        let rows = &job.first_rows;
        let count_hits = match rows.len().div_ceil(2) {
            0 | 1 => Self::count_hits::<S, 1>,
            2 => Self::count_hits::<S, 2>,
            3 => Self::count_hits::<S, 3>,
            _ => Self::count_hits::<S, 4>,
        };
        for (planes, labels) in head.planes.chunks_exact(2 * job.n + 1).zip(head.labels.chunks(QUADS)) {
            if usize::from(labels[0].target) >= table.targets {
                break;
            }
            vectorised!(simd, self.fill_slots(simd, planes, rows));
            count_hits(self, simd);
            vectorised!(
                simd,
                table.fold(
                    simd,
                    bytemuck::cast_slice(&self.hits[..self.runs.len().next_multiple_of(S::BYTES)]),
                    first,
                    labels
                )
            );
        }
    }

    /// A row that is missing has one column, which spares every lane.
    #[inline(always)]
    fn fill_slots<S: Simd>(&mut self, simd: S, planes: &[Block], rows: &[Row]) {
        let slots: &mut [Block; 256 * Code::PAIRS] =
            self.slots.first_chunk_mut().expect("there is room for more");
        let free = |row: usize| if row < rows.len() { self.free[row] } else { Packed(1) };
        let mut firsts = [Block([0; _]); 16];
        for pair in 0..rows.len().div_ceil(2).max(1) {
            for column in free(2 * pair).iter() {
                firsts[column % 16] = square(simd, planes, rows.get(2 * pair), column);
            }
            for second in free(2 * pair + 1).iter() {
                let spared = square(simd, planes, rows.get(2 * pair + 1), second);
                for first in free(2 * pair).iter() {
                    slots[Code::slot(pair % Code::PAIRS, [first % 16, second % 16])] =
                        both(simd, &firsts[first % 16], &spared);
                }
            }
        }
    }

    /// ```text
    /// for run in runs: for probe in run:
    ///     spared = slot[probe's rows 0, 1] & slot[rows 2, 3] & ...
    ///     for quad in 0..QUADS: hits[run.base][quad] += popcount(spared[quad])
    /// ```
    fn count_hits<S: Simd, const PAIRS: usize>(&mut self, simd: S) {
        vectorised!(simd, {
            let slots: &[u8; SLOT_BYTES] =
                bytemuck::cast_slice(&self.slots).try_into().expect("sized for this");
            let (codes, hits) = (&self.probes[2].codes[..], &mut *self.hits);
            for run in &self.runs {
                debug_assert!(usize::from(run.len) <= LONGEST_RUN);
                let mut sums = [[simd.zero(); 2]; 4];
                let mut codes = &codes[run.start as usize..][..run.len.into()];
                // Counting nibbles is dear, so a full adder turns three probes into two counts.
                let mut twos = sums;
                while let [a, b, c, rest @ ..] = codes {
                    for (part, sums) in sums[..64 / S::BYTES].iter_mut().enumerate() {
                        let a = spared::<S, PAIRS>(simd, slots, a, part);
                        let b = spared::<S, PAIRS>(simd, slots, b, part);
                        let c = spared::<S, PAIRS>(simd, slots, c, part);
                        let either = simd.xor(a, b);
                        add_quads(simd, sums, simd.xor(either, c));
                        add_quads(simd, &mut twos[part], simd.or(simd.and(a, b), simd.and(either, c)));
                    }
                    codes = rest;
                }
                for code in codes {
                    for (part, sums) in sums[..64 / S::BYTES].iter_mut().enumerate() {
                        add_quads(simd, sums, spared::<S, PAIRS>(simd, slots, code, part));
                    }
                }
                for part in 0..64 / S::BYTES {
                    for half in 0..2 {
                        let sum =
                            simd.add_u8(sums[part][half], simd.add_u8(twos[part][half], twos[part][half]));
                        simd.store(sum, &mut hits[usize::from(run.base)][half].0[part * S::BYTES..]);
                    }
                }
            }
        });
    }
}

/// One vector of the lanes that a probe spares.
#[inline(always)]
fn spared<S: Simd, const PAIRS: usize>(
    simd: S,
    slots: &[u8; SLOT_BYTES],
    Code(code): &Code,
    part: usize,
) -> S::Vector {
    let mut spared = simd.load(&slots[8 * usize::from(code[0]) + part * S::BYTES..]);
    for &slot in &code[1..PAIRS] {
        spared = simd.and(spared, simd.load(&slots[8 * usize::from(slot) + part * S::BYTES..]));
    }
    spared
}

#[inline(always)]
fn add_quads<S: Simd>(simd: S, [low, high]: &mut [S::Vector; 2], lanes: S::Vector) {
    let low_nibbles = simd.load(&[15u8; 64]);
    *low = simd.add_u8(*low, simd.popcount_u8(simd.and(lanes, low_nibbles)));
    *high = simd.add_u8(*high, simd.popcount_u8(simd.and(simd.shift_right_u64(lanes, 4), low_nibbles)));
}

#[inline(always)]
fn both<S: Simd>(simd: S, a: &Block, b: &Block) -> Block {
    let mut both = Block([0; _]);
    for part in 0..64 / S::BYTES {
        let at = part * S::BYTES;
        simd.store(simd.and(simd.load(&a.0[at..]), simd.load(&b.0[at..])), &mut both.0[at..]);
    }
    both
}

/// The lanes that leave a square free. In a row that is missing, that is all of them.
#[inline(always)]
fn square<S: Simd>(simd: S, planes: &[Block], row: Option<&Row>, column: usize) -> Block {
    let [falling, rising] = row.map_or([planes.len() as u8 - 1; 2], |row| row.diagonal_bits(column));
    both(simd, &planes[usize::from(falling)], &planes[usize::from(rising)])
}
