//! Lanes: the other quarter's placements, a bit each, cut into slabs under their prefixes.

use super::found::Found;
use super::quarter::{Diagonals, Placement, Quarter, Row};
use super::side::Packed;
use super::thinning::Thinning;
use crate::Error;
use crate::error::{grow, refill};
use crate::simd::{Block, Simd, vectorised};
use std::hint::black_box;
use std::ops::Range;

/// Whose placement a lane holds.
#[derive(Clone, Copy)]
pub struct LaneCell {
    /// The rank of its columns.
    pub rank: u16,
    /// The place of its quarter in the source.
    pub term: u16,
}

impl LaneCell {
    const PADDING: Self = Self { rank: u16::MAX, term: 0 };
}

/// What to make lanes of.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub n: usize,
    /// One for each term. Those with the same first rows are adjacent, and share slabs.
    pub quarters: &'a [Quarter],
    pub ranks: &'a [u16],
    /// Columns of this rank or higher are left out.
    pub reach: usize,
    /// Rows in a prefix.
    pub depth: usize,
    /// A cell's lanes are padded to a multiple of this: 1 or 8.
    pub padding: usize,
    /// Decides on each family of leaves that differ in their last queen only.
    pub thinning: &'a Thinning,
}

/// The lanes under one prefix, in order of rank.
pub struct Leaf<'a> {
    /// The diagonals of the prefix's first queen, of its first two, and so on.
    pub prefix: &'a [Diagonals],
    planes: &'a [Block],
    cells: &'a [LaneCell],
    planes_per_slab: usize,
    cells_per_slab: usize,
}

/// 512 lanes.
pub struct Slab<'a> {
    /// For each diagonal, the lanes that leave it free; then the lanes that are not padding.
    pub planes: &'a [Block],
    /// One for each lane, or if padded for each byte.
    pub cells: &'a [LaneCell],
}

impl<'a> Leaf<'a> {
    /// The slabs that have a lane ranked below `reach`.
    pub fn slabs(&self, reach: usize) -> impl Iterator<Item = Slab<'a>> {
        let slabs =
            self.planes.chunks_exact(self.planes_per_slab).zip(self.cells.chunks_exact(self.cells_per_slab));
        slabs
            .map(|(planes, cells)| Slab { planes, cells })
            .take_while(move |slab| (slab.cells[0].rank as usize) < reach)
    }
}

/// Makes leaves, and keeps them if they are to be used again.
#[derive(Default)]
pub struct Lanes {
    /// Each leaf's prefix and its slabs' numbers.
    leaves: Vec<(Vec<Diagonals>, Range<usize>)>,
    planes: Vec<Block>,
    cells: Vec<LaneCell>,
    /// One leaf's placements.
    found: Found,
    /// The same in order of cell, 64 blocks a slab.
    sorted: Vec<Block>,
}

impl Lanes {
    /// Makes and keeps every leaf.
    pub fn store<S: Simd>(&mut self, simd: S, source: Source) -> Result<(), Error> {
        self.leaves.clear();
        for_each_prefix(source, Diagonals::NONE, &mut |terms, prefix, placed| {
            self.add_leaf(simd, source, terms, prefix, placed)
        })
    }

    pub fn stored<'a>(&'a self, source: Source) -> impl Iterator<Item = Leaf<'a>> + use<'a> {
        let (planes_per_slab, cells_per_slab) = (2 * source.n + 1, Block::BITS / source.padding);
        self.leaves.iter().map(move |(prefix, slabs)| Leaf {
            prefix,
            planes: &self.planes[slabs.start * planes_per_slab..slabs.end * planes_per_slab],
            cells: &self.cells[slabs.start * cells_per_slab..slabs.end * cells_per_slab],
            planes_per_slab,
            cells_per_slab,
        })
    }

    /// Makes the leaves of the placements that spare `taken`, holding one at a time.
    pub fn stream<S: Simd>(
        &mut self,
        simd: S,
        source: Source,
        taken: Diagonals,
        mut visit: impl FnMut(Leaf) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for_each_prefix(source, taken, &mut |terms, prefix, placed| {
            self.leaves.clear();
            self.add_leaf(simd, source, terms, prefix, placed)?;
            self.stored(source).try_for_each(&mut visit)
        })
    }

    fn add_leaf<S: Simd>(
        &mut self,
        simd: S,
        source: Source,
        terms: Range<usize>,
        prefix: &[Diagonals],
        placed: Placement,
    ) -> Result<(), Error> {
        self.found.clear(source.reach * terms.len())?;
        for (term, quarter) in source.quarters[terms.clone()].iter().enumerate() {
            let cell_of = |columns: Packed| source.ranks[columns.0 as usize] as usize * terms.len() + term;
            self.found.add(&quarter.rows[source.depth..], placed, cell_of)?;
        }
        if self.found.len() == 0 {
            return Ok(());
        }
        let first = self.leaves.last().map_or(0, |(_, slabs)| slabs.end);
        let slabs = self.label(source, terms, first * Block::BITS)?.div_ceil(Block::BITS);
        self.leaves.push((prefix.to_vec(), first..first + slabs));

        refill(&mut self.sorted, 64 * slabs, Block([Diagonals::ALL.0; 8]))?;
        self.found.deal(|find, lane| {
            self.sorted[lane / Block::BITS * 64 + lane % 64].0[lane % Block::BITS / 64] = find.diagonals.0;
        });
        let planes = 2 * source.n + 1;
        grow(&mut self.planes, (first + slabs) * planes, Block::ZERO)?;
        for (slab, sorted) in
            self.planes[first * planes..].chunks_exact_mut(planes).zip(self.sorted.as_chunks_mut().0)
        {
            vectorised!(simd, slice(sorted, slab));
        }
        Ok(())
    }

    /// Turns the cells' sizes into padded starts, records whose each lane is, and returns the lanes used.
    fn label(&mut self, source: Source, terms: Range<usize>, first_lane: usize) -> Result<usize, Error> {
        let (shift, mut lanes) = (source.padding.ilog2(), 0);
        self.cells.truncate(first_lane >> shift);
        self.cells.try_reserve(self.found.len() + Block::BITS)?;
        for (rank, sizes) in self.found.sizes.chunks_exact_mut(terms.len()).enumerate() {
            for (term, size) in terms.clone().zip(sizes).filter(|(_, size)| **size > 0) {
                let labels = (*size as usize + source.padding - 1) >> shift;
                self.cells
                    .extend(std::iter::repeat_n(LaneCell { rank: rank as u16, term: term as u16 }, labels));
                *size = lanes as u32;
                lanes += labels << shift;
            }
        }
        self.cells.resize((first_lane + lanes.next_multiple_of(Block::BITS)) >> shift, LaneCell::PADDING);
        Ok(lanes)
    }
}

/// Takes the terms that share a prefix, its queens' diagonals so far, and its placement.
type Visitor<'a> = dyn FnMut(Range<usize>, &[Diagonals], Placement) -> Result<(), Error> + 'a;

fn for_each_prefix(source: Source, taken: Diagonals, visit: &mut Visitor) -> Result<(), Error> {
    // A given queen has one colour, so it is in every term's quarter or in none.
    descend(source, 0..source.quarters.len(), &mut vec![], source.quarters[0].start(taken), visit)
}

fn descend(
    source: Source,
    terms: Range<usize>,
    prefix: &mut Vec<Diagonals>,
    placed: Placement,
    visit: &mut Visitor,
) -> Result<(), Error> {
    let (depth, mut first) = (prefix.len(), terms.start);
    if depth == source.depth.saturating_sub(1) && !source.thinning.keeps_next() {
        return Ok(());
    }
    if depth == source.depth {
        return visit(terms, prefix, placed);
    }
    for quarters in source.quarters[terms].chunk_by(|a, b| a.rows[depth] == b.rows[depth]) {
        for placed in Row::extend(quarters[0].rows[depth], placed) {
            prefix.push(placed.diagonals);
            descend(source, first..first + quarters.len(), prefix, placed, visit)?;
            prefix.pop();
        }
        first += quarters.len();
    }
    Ok(())
}

/// Turns the diagonals of 512 placements into a slab: word `w` of block `i` becomes lane `64 w + i`.
///
/// `black_box` makes the compiler vectorise within each block, not across them with slow gathers.
#[inline(always)]
fn slice(blocks: &mut [Block; 64], slab: &mut [Block]) {
    exchange::<32>(blocks);
    exchange::<16>(blocks);
    exchange::<8>(blocks);
    exchange::<4>(blocks);
    exchange::<2>(blocks);
    exchange::<1>(blocks);
    let (real, planes) = slab.split_last_mut().expect("a slab has a plane of real lanes");
    *real = Block::ZERO;
    for (diagonal, taken) in blocks.iter().enumerate() {
        let free = Block(black_box(taken).0.map(|lanes| !lanes));
        // Only padding takes every diagonal.
        *real = Block(std::array::from_fn(|w| real.0[w] | free.0[w]));
        if let Some(plane) = planes.get_mut(diagonal) {
            *plane = free;
        }
    }
}

/// One round of transposing eight 64 × 64 bit matrices: swaps the off-diagonal squares of this size.
#[inline(always)]
fn exchange<const SIZE: usize>(blocks: &mut [Block; 64]) {
    let low_halves = u64::MAX / ((1 << SIZE) + 1);
    for pair in blocks.chunks_exact_mut(2 * SIZE) {
        let (upper, lower) = pair.split_at_mut(SIZE);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let (upper, lower) = black_box((upper, lower));
            let differ: [u64; 8] = std::array::from_fn(|w| (upper.0[w] >> SIZE ^ lower.0[w]) & low_halves);
            *upper = Block(std::array::from_fn(|w| upper.0[w] ^ differ[w] << SIZE));
            *lower = Block(std::array::from_fn(|w| lower.0[w] ^ differ[w]));
        }
    }
}
