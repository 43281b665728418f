//! Counting the solutions that a half or a quarter turn leaves unchanged, a whole orbit of queens a step.
//!
//! Journals depend on the list of its units, so that is frozen.

use super::{Route, Units, Worker};
use crate::Cancel;
use crate::board::{Lines, Square};

/// Steps taken before the search is cut into units.
const UNIT_DEPTH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Half,
    Quarter,
}

/// The lines that some queens take, on a board of up to 32.
#[derive(Clone, Copy, Default)]
struct Taken {
    rows: u64,
    columns: u64,
    rising: u64,
    falling: u64,
}

impl Taken {
    fn by(Square { row, column }: Square) -> Self {
        Self {
            rows: 1 << row,
            columns: 1 << column,
            rising: 1 << (column + row),
            falling: 1 << (column + 31 - row),
        }
    }

    #[inline(always)]
    fn with(self, other: Self) -> Self {
        Self {
            rows: self.rows | other.rows,
            columns: self.columns | other.columns,
            rising: self.rising | other.rising,
            falling: self.falling | other.falling,
        }
    }

    #[inline(always)]
    fn attacks_in(self, row: usize) -> Lines {
        Lines(self.columns | self.rising >> row | self.falling >> (31 - row))
    }
}

pub struct Rotation {
    /// For each square, what it and its images take.
    orbits: Vec<[Taken; 32]>,
    /// For each row, the squares whose images do not attack each other.
    usable: Vec<Lines>,
    /// The rows to fill. Their images are the other half of the board.
    upper_rows: Lines,
    starts: Vec<Taken>,
}

impl Rotation {
    pub fn new(n: usize, turn: Turn) -> Self {
        let image = |&Square { row, column }: &Square| match turn {
            Turn::Half => Square { row: n - 1 - row, column: n - 1 - column },
            Turn::Quarter => Square { row: column, column: n - 1 - row },
        };
        let mut orbits = vec![[Taken::default(); 32]; n];
        let mut usable = vec![Lines::NONE; n];
        for first in (0..n).flat_map(|row| (0..n).map(move |column| Square { row, column })) {
            let orbit = std::iter::successors(Some(first), |square| {
                Some(image(square)).filter(|&next| next != first)
            });
            orbits[first.row][first.column] =
                orbit.clone().map(Taken::by).fold(Taken::default(), Taken::with);
            if !orbit.skip(1).any(|other| other.attacks(first)) {
                usable[first.row] = usable[first.row] | Lines::only(first.column);
            }
        }
        let mut search =
            Self { orbits, usable, upper_rows: Lines::first(n.div_ceil(2)), starts: vec![Taken::default()] };
        for _ in 0..UNIT_DEPTH {
            let next = |&taken: &Taken| search.steps(taken).map_or(vec![taken], Iterator::collect);
            search.starts = search.starts.iter().flat_map(next).collect();
        }
        search
    }

    /// The ways to fill the most central empty row, or `None` if the board is full. What is taken
    /// is symmetric, so if a queen fits, so do its images.
    #[inline(always)]
    fn steps(&self, taken: Taken) -> Option<impl Iterator<Item = Taken>> {
        let row = (self.upper_rows - Lines(taken.rows)).0.checked_ilog2()? as usize;
        let orbits = &self.orbits[row];
        Some(
            (self.usable[row] - taken.attacks_in(row))
                .iter()
                .map(move |column| taken.with(orbits[column % 32])),
        )
    }

    fn count(&self, taken: Taken, depth: usize, cancel: &Cancel) -> u64 {
        if depth < 4 && cancel.is_cancelled() {
            return 0;
        }
        self.steps(taken).map_or(1, |steps| steps.map(|taken| self.count(taken, depth + 1, cancel)).sum())
    }
}

impl Units for Rotation {
    fn len(&self) -> usize {
        self.starts.len()
    }

    fn cost(&self, _: usize) -> f64 {
        (UNIT_DEPTH..self.upper_rows.len()).map(|rows| 0.7 * rows as f64).product::<f64>() * 10.0
    }

    fn definition(&self) -> Vec<u64> {
        self.starts
            .iter()
            .flat_map(|taken| [taken.rows, taken.columns, taken.rising, taken.falling])
            .collect()
    }

    fn worker(&self, _: Route) -> Box<dyn Worker + '_> {
        Box::new(|unit: usize, cancel: &Cancel| {
            let count = self.count(self.starts[unit], 0, cancel);
            cancel.check().map(|()| count.into())
        })
    }
}
