//! The rows that a search still has to fill.

use crate::board::{Lines, Problem};

/// A row with a choice of columns.
#[derive(Clone, Copy)]
pub struct OpenRow {
    /// Shifted, like every row's, so that the lowest usable column of any row is bit 0.
    pub usable: u32,
    /// How far the row lies from the one before.
    pub gap: u32,
}

/// The rows of a problem from top to bottom, less those whose only queen attacks no usable square.
pub struct OpenRows(pub Vec<OpenRow>);

impl OpenRows {
    pub fn new(problem: &Problem) -> Self {
        let rows = || problem.rows.iter().copied().enumerate();
        let is_settled = |(row, usable): (usize, Lines)| {
            let is_spared = |(other, squares): (usize, Lines)| {
                other == row || (squares & usable.attacked_at(row.abs_diff(other))).is_empty()
            };
            usable.len() == 1 && rows().all(is_spared)
        };
        let open: Vec<_> = rows().filter(|&row| !is_settled(row)).collect();
        let lowest = open.iter().filter_map(|(_, usable)| usable.iter().next()).min().unwrap_or(0);
        let gap = |i: usize| (open[i].0 - open[i.saturating_sub(1)].0) as u32;
        Self(
            (0..open.len())
                .map(|i| OpenRow { usable: (open[i].1.0 >> lowest) as u32, gap: gap(i) })
                .collect(),
        )
    }

    /// The same rows from bottom to top.
    pub fn reversed(&self) -> Self {
        let gap_below = |i: usize| self.0.get(i + 1).map_or(0, |row| row.gap);
        Self(
            (0..self.0.len())
                .rev()
                .map(|i| OpenRow { usable: self.0[i].usable, gap: gap_below(i) })
                .collect(),
        )
    }

    /// The columns that any row can use. There are no more of them than rows, so a solution takes them all.
    pub fn columns(&self) -> u32 {
        self.0.iter().fold(0, |all, row| all | row.usable)
    }

    /// Estimates the size of the search tree, as if each queen were drawn evenly from its row.
    pub fn expected_nodes(&self) -> f64 {
        let mut level = 1.0;
        let mut nodes = 1.0;
        for (depth, row) in self.0.iter().enumerate() {
            // The squares of this row that the earlier queens attack along one kind of diagonal.
            let mut attacked = 0.0;
            let mut distance = row.gap;
            for earlier in self.0[..depth].iter().rev() {
                let left = earlier.usable << distance;
                let right = earlier.usable >> distance;
                let hits = (left & row.usable).count_ones() + (right & row.usable).count_ones();
                attacked += f64::from(hits) / f64::from(2 * earlier.usable.count_ones().max(1));
                distance += earlier.gap;
            }
            let squares = f64::from(row.usable.count_ones());
            let spared = (1.0 - attacked / squares.max(1.0)).max(0.0);
            level *= squares * spared * spared * (1.0 - depth as f64 / self.0.len() as f64);
            nodes += level;
        }
        nodes
    }
}
