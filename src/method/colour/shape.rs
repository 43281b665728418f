//! A job as the cost model sees it, and how many placements that should have.

use super::job::Job;
use super::quarter::Row;
use super::spread::Moments;

/// What the model knows of a quarter.
#[derive(Clone, Copy)]
pub struct Extent {
    pub rows: usize,
    /// The columns that its sets are drawn from.
    pub width: usize,
    /// The share of its squares that are usable.
    pub density: f64,
}

impl Extent {
    pub fn open(rows: usize, width: usize) -> Self {
        Self { rows, width, density: 1.0 }
    }

    /// Of `size` of these rows.
    pub fn of(size: usize, rows: &[Row], n: usize) -> Self {
        let rows = || rows.iter().filter(|row| row.usable.len() > 1);
        let columns = rows().fold(0, |all, row| all | row.usable.0).count_ones() as usize;
        let squares: usize = rows().map(|row| row.usable.len()).sum();
        Self {
            rows: size,
            width: columns.min(n.div_ceil(2)).max(size),
            density: squares.max(1) as f64 / (rows().count() * columns).max(1) as f64,
        }
    }

    /// The ways to choose some of its columns.
    pub fn sets(self, size: usize) -> f64 {
        falling(self.width, size) / falling(size, size)
    }
}

/// n (n - 1) ... with k factors.
pub fn falling(n: usize, k: usize) -> f64 {
    (0..k).map(|i| (n - i) as f64).product()
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub n: usize,
    /// How widely its queens are spread, against those of a whole board.
    pub breadth: f64,
    pub first: Extent,
    pub second: Extent,
    pub bases: usize,
    /// The targets that a base has, as a share of the sets of `second`.
    pub wanted: f64,
    /// The same for the sets on the way to them.
    pub needed: f64,
    pub row_sets: usize,
    /// As in [`Job`].
    pub reuse: usize,
}

impl Shape {
    pub fn of(job: &Job) -> Self {
        let second = Extent::of(job.lattice.size(), &job.second_rows, job.n);
        let cells: usize = job.bases.iter().map(|base| base.reach).sum();
        let last = second.rows.saturating_sub(2);
        let variance = Moments::of(job.typical_rows().map(i64::from)).variance();
        Self {
            n: job.n,
            breadth: (0.5 + 6.0 * variance / (job.n * job.n).max(1) as f64).sqrt(),
            first: Extent::of(job.first_rows.len(), &job.first_rows, job.n),
            second,
            bases: job.bases.len(),
            wanted: cells as f64 / job.bases.len() as f64 / second.sets(second.rows),
            needed: job.lattice.sets(last, cells / job.bases.len()) as f64 / second.sets(last),
            row_sets: job.row_sets().len(),
            reuse: job.reuse,
        }
    }

    /// The chance that some queens leave a square free. They crowd on about 0.7 n diagonals each way,
    /// and the later rows are the outer ones, which they attack less. Fitted to sampled searches.
    fn survival(&self, queens: usize) -> f64 {
        let later = queens.saturating_sub(self.first.rows) as f64;
        let crowded = (0.66 * self.n as f64).max(0.77 * self.n as f64 - 2.0) * self.breadth;
        let diagonals = crowded + 0.04 * later * later + if later == 0.0 { 1.0 } else { 0.5 };
        let free = (1.0 - queens as f64 / diagonals).max(0.1);
        free * free
    }

    /// How many placements some rows of the first quarter have, in any columns, that spare a few other queens.
    pub fn placements(&self, rows: usize, others: usize) -> f64 {
        let Extent { width, density, .. } = self.first;
        (0..rows)
            .map(|row| width.saturating_sub(row) as f64 * density * self.survival(others + row))
            .product()
    }

    /// By what share a row at the edge has more free squares than one in the centre.
    pub fn edge(&self) -> f64 {
        5.0 * ((self.first.rows + self.second.rows) as f64 / self.n.max(1) as f64).powi(3)
    }

    pub fn census(&self) -> Census {
        let Extent { rows, width, density } = self.second;
        let alone = |quarter: Extent| -> f64 {
            (0..quarter.rows)
                .map(|row| (quarter.rows - row) as f64 * quarter.density * self.survival(row))
                .product()
        };
        let mut census = Census {
            seeds: alone(self.first),
            lanes: alone(self.second),
            sets: [1.0; _],
            growth: [1.0; _],
            harmony: [1.0; _],
        };
        for row in 0..rows {
            let columns = (width - row) as f64;
            census.sets[row + 1] = census.sets[row] * columns / (row + 1) as f64;
            census.growth[row + 1] =
                census.growth[row] * columns * density * self.survival(self.first.rows + row);
            census.harmony[row + 1] = census.harmony[row] * density * self.survival(row);
        }
        census
    }
}

/// How many placements a job is expected to have. The arrays go by the queens in the second quarter.
pub struct Census {
    /// Those of each quarter alone, in one set of columns.
    pub seeds: f64,
    pub lanes: f64,
    /// The sets of columns.
    pub sets: [f64; 17],
    /// The placements that each seed leads to.
    pub growth: [f64; 17],
    /// The chance that the second quarter's queens spare each other.
    pub harmony: [f64; 17],
}
