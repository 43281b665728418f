//! One colour's counts for some terms: a row for each lane cell, a column for each probe cell.

use super::lanes::LaneCell;
use crate::Error;
use crate::error::refill;
use crate::simd::{Block, Simd};

/// A count that reaches this stays there, and is counted again by other means when it is needed.
pub const SATURATED: u16 = u16::MAX;

#[derive(Default)]
pub struct Table {
    blocks: Vec<Block>,
    terms: usize,
    pub lane_cells: usize,
    pub probe_cells: usize,
    /// The two sizes, padded to whole vectors.
    height: usize,
    pub stride: usize,
}

impl Table {
    pub fn reset<S: Simd>(
        &mut self,
        terms: usize,
        lane_cells: usize,
        probe_cells: usize,
    ) -> Result<(), Error> {
        (self.terms, self.lane_cells, self.probe_cells) = (terms, lane_cells, probe_cells);
        [self.height, self.stride] =
            [lane_cells, probe_cells].map(|cells| cells.next_multiple_of(S::BYTES / 2));
        refill(
            &mut self.blocks,
            (2 * (terms * self.height + 1) * self.stride).div_ceil(Block::BYTES),
            Block::ZERO,
        )
    }

    /// Where a lane cell's row starts. Padding and cells out of reach share a spare row.
    #[inline(always)]
    pub fn row_start(&self, LaneCell { rank, term }: LaneCell) -> usize {
        let (rank, term) = (rank as usize, term as usize);
        self.stride
            * if rank < self.lane_cells { term * self.height + rank } else { self.terms * self.height }
    }

    #[inline(always)]
    pub fn counts_mut(&mut self) -> &mut [u16] {
        bytemuck::cast_slice_mut(&mut self.blocks)
    }

    #[inline(always)]
    pub fn add(&mut self, lane_cell: LaneCell, probe_cell: usize, count: u16) {
        let at = self.row_start(lane_cell) + probe_cell;
        let total = &mut self.counts_mut()[at];
        *total = total.saturating_add(count);
    }

    /// Where the counts start, for prefetching.
    #[inline(always)]
    pub fn address(&self) -> *const u16 {
        self.blocks.as_ptr().cast()
    }

    /// One term's rows, padded with zeros in both directions.
    #[inline(always)]
    pub fn term(&self, term: usize) -> &[u16] {
        &bytemuck::cast_slice(&self.blocks)[term * self.height * self.stride..][..self.height * self.stride]
    }
}
