//! A node of the tightest search: the rows that are still open, and the line to fill next.

use super::tree_size::tree_size;
use crate::Board;
use crate::board::{Lines, Problem, Square, can_match};
use fastrand::Rng;

/// Nanoseconds for a node.
pub const COST: f64 = 40.0;

#[derive(Clone, Copy)]
enum Line {
    /// By its place among the open rows. The choices are columns.
    Row(usize),
    /// The choices are places among the open rows.
    Column(usize),
}

#[derive(Clone)]
pub struct Node {
    /// The first `open` of these are the rows with no queen, from the centre outwards, and their usable columns.
    rows: [u8; Board::MAX_SIZE],
    usable: [Lines; Board::MAX_SIZE],
    open: usize,
    open_columns: Lines,
    line: Line,
    /// Those that have not been tried.
    pub choices: Lines,
}

impl Node {
    pub const EMPTY: Self = Self {
        rows: [0; _],
        usable: [Lines::NONE; _],
        open: 0,
        open_columns: Lines::NONE,
        line: Line::Row(0),
        choices: Lines::NONE,
    };

    /// It has a choice for the tightest row. Queens that are given are choices like any other.
    pub fn root(problem: &Problem) -> Self {
        let n = problem.size();
        let mut node = Self { open: n, open_columns: Lines::first(n), ..Self::EMPTY };
        for place in 0..n {
            let row = if place % 2 == 0 { n / 2 + place / 2 } else { n / 2 - place.div_ceil(2) };
            node.rows[place] = row as u8;
            node.usable[place] = problem.rows[row];
        }
        if let Some(place) = (0..n).min_by_key(|&place| node.usable[place].len()) {
            node.line = Line::Row(place);
            node.choices = node.usable[place];
        }
        node
    }

    pub fn rough_cost(problem: &Problem, rng: &mut Rng) -> f64 {
        let child = |parent: &Self, choice| {
            let mut child = Self::EMPTY;
            child.follow(parent, choice);
            child
        };
        COST * tree_size(Self::root(problem), |node| node.choices, child, rng)
    }

    pub fn is_solved(&self) -> bool {
        self.open == 0
    }

    pub fn can_match(&self) -> bool {
        can_match(&self.usable[..self.open])
    }

    /// The place of its row, and its column.
    #[inline(always)]
    fn locate(&self, choice: usize) -> (usize, usize) {
        match self.line {
            Line::Row(place) => (place, choice),
            Line::Column(column) => (choice, column),
        }
    }

    #[inline(always)]
    pub fn square(&self, choice: usize) -> Square {
        let (place, column) = self.locate(choice);
        Square { row: self.rows[place].into(), column }
    }

    /// Becomes the parent with a queen on one of its choices.
    ///
    /// ```text
    /// for row in the other open rows: usable[row] -= what the queen attacks
    /// choices = the usable squares of the row or column with the fewest
    /// ```
    #[inline(always)]
    pub fn follow(&mut self, parent: &Self, choice: usize) {
        let (filled, column) = parent.locate(choice);
        debug_assert!(parent.usable[filled].contains(column));
        let queen = Lines::only(column);
        let own_row = parent.rows[filled];
        self.open = parent.open - 1;
        self.open_columns = parent.open_columns - queen;
        // The columns with more usable squares than none, one, two and three.
        let mut columns = [Lines::NONE; 4];
        // The fewest squares of a row, times 64, plus its place.
        let mut tightest = usize::MAX;
        for place in 0..self.open.min(Board::MAX_SIZE - 1) {
            let from = place + usize::from(place >= filled);
            let row = parent.rows[from];
            let usable = parent.usable[from] - queen.attacked_at(usize::from(row.abs_diff(own_row)) % 64);
            self.rows[place] = row;
            self.usable[place] = usable;
            tightest = tightest.min(64 * usable.len() + place);
            for more in (1..columns.len()).rev() {
                columns[more] = columns[more] | columns[more - 1] & usable;
            }
            columns[0] = columns[0] | usable;
        }
        self.line = Line::Row(tightest % 64);
        self.choices = if self.is_solved() { Lines::NONE } else { self.usable[tightest % 64] };
        let fewer = columns.iter().take(tightest / 64).find_map(|&more| (self.open_columns - more).pop());
        if let Some(column) = fewer {
            self.line = Line::Column(column);
            let places = self.usable[..self.open].iter().rev();
            self.choices = Lines(places.fold(0, |places, usable| places << 1 | usable.0 >> column & 1));
        }
    }
}
