//! The sweep's lanes: the placements of a job's second quarters, a bit each, grouped by their heads.

use super::code::{Code, WIDEST};
use super::listing::Listing;
use crate::method::colour::aligned::Block;
use crate::method::colour::cover::cover;
use crate::method::colour::job::Job;
use crate::method::colour::planes::{Planes, byte_of, slab_len};
use crate::method::colour::quarter::{Diagonals, Packed, Row};
use crate::method::colour::tuning::{SweepOptions, SweepTuning};
use crate::simd::{Simd, vectorised};
use crate::{Cancel, Error};
use rustc_hash::FxHashMap;
use std::ops::BitOr;

/// A slab is a [`Block`] of lanes.
pub const SLAB: usize = 512;
/// Where hits are common, lanes are counted four at a time. In each half of a slab, these *quads* are its low
/// nibbles and then its high ones.
pub const QUADS: usize = SLAB / 4;

pub fn labels_per_slab(is_sparse: bool) -> usize {
    if is_sparse { SLAB } else { QUADS }
}

/// Whose placements a quad holds, or where hits are rare a lane.
#[derive(Clone, Copy)]
pub struct Label {
    pub target: u16,
    pub row_set: u16,
}

/// The lanes that have the same queens in their first rows, in order of target.
#[derive(Default)]
pub struct Head {
    /// The diagonals of all its queens but the last, and of all.
    pub queens: [Diagonals; 2],
    /// For each slab and diagonal, the lanes that leave it free.
    planes: Vec<Block>,
    labels: Vec<Label>,
    /// By slab. They are here again so that looking at them does not wait for memory.
    pub first_targets: Vec<u16>,
}

impl Head {
    /// The planes and labels of the slabs that have any of the first `reach` targets.
    #[inline(always)]
    pub fn slabs(
        &self,
        n: usize,
        per_slab: usize,
        reach: usize,
    ) -> impl Iterator<Item = (&[Block], &[Label])> {
        let wanted = self.first_targets.partition_point(|&target| usize::from(target) < reach);
        self.planes.chunks(2 * n).zip(self.labels.chunks(per_slab)).take(wanted)
    }
}

pub struct Lanes {
    /// Those with the same first queens are neighbours.
    pub heads: Vec<Head>,
    pub row_sets: Vec<Packed>,
    pub tuning: SweepTuning,
    rows: Vec<Row>,
    targets: Vec<Packed>,
    /// The cycles that jobs would have saved with lanes of their own.
    waste: f64,
}

impl Lanes {
    /// `listings` are room to work in.
    pub fn new<'a, S: Simd>(
        simd: S,
        job: &Job,
        row_sets: &[Packed],
        tuning: SweepTuning,
        listings: &'a mut Vec<Listing>,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let targets = job.lattice.targets();
        listings.resize_with(listings.len().max(row_sets.len() + 1), Listing::default);
        let (spare, listings) = listings.split_first_mut().expect("just made");
        let list = |(rows, listing): (Vec<_>, &'a mut Listing)| {
            cancel.check()?;
            let head_columns = |row: usize| {
                let digit = if row < tuning.depth { WIDEST.pow(row as u32) } else { 0 };
                std::array::from_fn(|column| Code::new([digit * column, 0, 0, 0]))
            };
            vectorised!(simd, listing.fill(simd, spare, &rows, head_columns, job.lattice, targets.len()))?;
            Ok((rows, &*listing))
        };
        let orders = heads_first(row_sets, &job.second_rows, tuning.depth);
        let listings: Vec<_> = orders.into_iter().zip(listings).map(list).collect::<Result<_, Error>>()?;
        let mut planes = Box::new(Planes::new(simd));
        let places = places::<S>(tuning.is_sparse);
        let slice = |(mut head, placements): (Head, Vec<Diagonals>)| {
            cancel.check()?;
            head.planes = vectorised!(simd, slice(simd, &placements, &places, job.n, &mut planes));
            head.first_targets = head
                .labels
                .iter()
                .step_by(labels_per_slab(tuning.is_sparse))
                .map(|label| label.target)
                .collect();
            Ok(head)
        };
        let mut heads: Vec<Head> =
            by_head(&listings, targets.len(), tuning).into_iter().map(slice).collect::<Result<_, Error>>()?;
        heads.sort_by_key(|head| head.queens[0].0);
        Ok(Self {
            heads,
            row_sets: row_sets.to_vec(),
            tuning,
            rows: job.second_rows.clone(),
            targets: targets.to_vec(),
            waste: 0.0,
        })
    }

    /// How a job should use them, unless they lack what it needs or have wasted as much as new ones would cost.
    pub fn serve(&mut self, job: &Job, row_sets: &[Packed], options: &SweepOptions) -> Option<SweepTuning> {
        let has_all = row_sets.iter().all(|row_set| self.row_sets.contains(row_set))
            && self.targets == job.lattice.targets()
            && self.rows == job.second_rows;
        let is_theirs = |tuning: SweepTuning| SweepTuning { parts: tuning.parts, ..self.tuning } == tuning;
        let &(cycles, tuning) = options.tunings.iter().find(|option| has_all && is_theirs(option.1))?;
        self.waste += cycles * self.row_sets.len() as f64 / row_sets.len() as f64 - options.tunings[0].0;
        (self.waste < options.building).then_some(tuning)
    }
}

/// The rows of each set, beginning with its head's. Those are the rows that the most sets can share, and
/// of equals the most central, whose queens attack the most.
fn heads_first<'a>(row_sets: &[Packed], rows: &'a [Row], depth: usize) -> Vec<Vec<&'a Row>> {
    let centre = rows.first().zip(rows.last()).map_or(0, |(first, last)| first.line + last.line);
    let distance = |row: usize| (2 * rows[row].line - centre).abs();
    let cost = |head: Packed, _| 1.0 + 1e-3 * f64::from(head.iter().map(distance).sum::<i32>());
    let mut orders = vec![vec![]; row_sets.len()];
    for (head, members) in cover(row_sets, depth, cost) {
        for member in members {
            let mut order: Vec<usize> = row_sets[member].iter().collect();
            order.sort_by_key(|&row| (!head.contains(row), distance(row)));
            orders[member] = order.into_iter().map(|row| &rows[row]).collect();
        }
    }
    orders
}

/// Deals the placements of each set of rows out to their heads, and pads each cell's to whole labels.
fn by_head(
    listings: &[(Vec<&Row>, &Listing)],
    targets: usize,
    SweepTuning { depth, is_sparse, .. }: SweepTuning,
) -> Vec<(Head, Vec<Diagonals>)> {
    let mut heads: Vec<(Head, Vec<Diagonals>)> = vec![];
    let mut numbers = FxHashMap::default();
    // By set of rows and the columns of its first queens.
    let mut known = vec![None; listings.len() << (4 * depth)];
    for target in 0..targets {
        for (row_set, (rows, listing)) in listings.iter().enumerate() {
            let label = Label { target: target as u16, row_set: row_set as u16 };
            let list = listing.of_set(target);
            let mut diagonals = &listing.diagonals[list.clone()];
            for group in listing.codes[list].chunk_by(|a, b| a.field(0) == b.field(0)) {
                let columns = group[0].field(0);
                let head_of = || {
                    let queen = |row: usize| rows[row].diagonals(columns >> (4 * row) & 15);
                    let queens = [depth.saturating_sub(1), depth]
                        .map(|count| (0..count).map(queen).fold(Diagonals::NONE, BitOr::bitor));
                    *numbers.entry(queens.map(|queens| queens.0)).or_insert_with(|| {
                        heads.push((Head { queens, ..Head::default() }, vec![]));
                        heads.len() as u32 - 1
                    })
                };
                let number = *known[row_set << (4 * depth) | columns].get_or_insert_with(head_of);
                let (head, placements) = &mut heads[number as usize];
                for lanes in diagonals
                    .split_off(..group.len())
                    .expect("each has a code")
                    .chunks(if is_sparse { 1 } else { 4 })
                {
                    head.labels.push(label);
                    match is_sparse {
                        true => placements.push(lanes[0]),
                        false => placements
                            .extend([0, 1, 2, 3].map(|lane| *lanes.get(lane).unwrap_or(&Diagonals::ALL))),
                    }
                }
            }
        }
    }
    heads
}

/// For each placement that [`Planes::slice`] takes in turn to make a slab, its place among the slab's lanes.
fn places<S: Simd>(is_sparse: bool) -> [u16; SLAB] {
    std::array::from_fn(|turn| {
        let byte = turn / (8 * S::BYTES) * S::BYTES + byte_of::<S>(turn);
        let bit = turn / S::BYTES % 8;
        let quad = byte / 32 * 64 + bit / 4 * 32 + byte % 32;
        (if is_sparse { 8 * byte + bit } else { 4 * quad + bit % 4 }) as u16
    })
}

#[inline(always)]
fn slice<S: Simd>(
    simd: S,
    placements: &[Diagonals],
    places: &[u16; SLAB],
    n: usize,
    planes: &mut Planes<S>,
) -> Vec<Block> {
    let mut blocks = vec![Block([0; _]); placements.len().div_ceil(SLAB) * 2 * n];
    let mut padded = [Diagonals::ALL; SLAB];
    let mut ordered = padded;
    for (placements, blocks) in placements.chunks(SLAB).zip(blocks.chunks_exact_mut(2 * n)) {
        padded[..placements.len()].copy_from_slice(placements);
        padded[placements.len()..].fill(Diagonals::ALL);
        // A slab is met by halves, and the turns fill it by whole vectors.
        let turns = placements.len().next_multiple_of((SLAB / 2).max(8 * S::BYTES));
        for first in (0..turns).step_by(slab_len::<S>()) {
            let ordered = &mut ordered[..slab_len::<S>()];
            for (placement, &place) in ordered.iter_mut().zip(&places[first..]) {
                *placement = padded[usize::from(place) % SLAB];
            }
            planes.slice(simd, ordered, n);
            for (diagonal, block) in blocks.iter_mut().enumerate() {
                let bytes = &mut block.0[first / (8 * S::BYTES) * S::BYTES..];
                let bits = simd.shift_left_u64(planes.get(diagonal as u8), (first / S::BYTES % 8) as u32);
                simd.store(simd.or(simd.load(bytes), bits), bytes);
            }
        }
    }
    blocks
}
