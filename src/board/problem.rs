//! A board as the searches see it: the squares on which a queen may stand, and what plainly follows from them.

use super::{Board, Lines, Square};

/// For each row, its usable columns. A given queen is a row with one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    pub rows: Vec<Lines>,
}

impl Problem {
    /// The empty board.
    pub fn open(n: usize) -> Self {
        Self { rows: vec![Lines::first(n); n] }
    }

    pub fn size(&self) -> usize {
        self.rows.len()
    }

    /// Whether every square is usable, so that the board's symmetries apply.
    pub fn is_open(&self) -> bool {
        self.rows.iter().all(|&row| row == Lines::first(self.size()))
    }

    pub fn allows(&self, row: usize, column: usize) -> bool {
        self.rows[row].contains(column)
    }

    /// The usable rows of a column.
    pub fn column(&self, column: usize) -> Lines {
        (0..self.size()).filter(|&row| self.allows(row, column)).collect()
    }

    /// Keeps the solutions with a queen on this square. If it is not usable, its row ends up empty.
    pub fn place(&mut self, queen: Square) {
        let column = Lines::only(queen.column);
        for (row, usable) in self.rows.iter_mut().enumerate() {
            *usable = match row.abs_diff(queen.row) {
                0 => *usable & column,
                distance => *usable - column.attacked_at(distance),
            };
        }
    }

    pub fn with_queen(&self, queen: Square) -> Self {
        let mut problem = self.clone();
        problem.place(queen);
        problem
    }

    pub fn with_queens(&self, queens: &[Square]) -> Self {
        let mut problem = self.clone();
        queens.iter().for_each(|&queen| problem.place(queen));
        problem
    }

    /// Whether the constraints leave too few columns for some rows.
    pub fn is_hopeless(&self) -> bool {
        !self.is_open() && !self.reduced().can_match()
    }

    pub fn can_match(&self) -> bool {
        can_match(&self.rows)
    }

    /// The same solutions, with every queen placed that is the last choice of its row or its column.
    /// If a line has no choice left, every row is empty.
    pub fn reduced(&self) -> Self {
        let n = self.size();
        let mut problem = self.clone();
        loop {
            let before = problem.clone();
            for line in 0..n {
                if let Some(column) = problem.rows[line].single() {
                    problem.place(Square { row: line, column });
                }
                if let Some(row) = problem.column(line).single() {
                    problem.place(Square { row, column: line });
                }
                if problem.rows[line].is_empty() || problem.column(line).is_empty() {
                    return Self { rows: vec![Lines::NONE; n] };
                }
            }
            if problem == before {
                return problem;
            }
        }
    }
}

/// Whether each row can have a column of its own among its usable ones, as rooks would need.
pub(crate) fn can_match(rows: &[Lines]) -> bool {
    fn seat(rows: &[Lines], row: usize, owners: &mut [u8; 64], taken: &mut Lines, tried: &mut Lines) -> bool {
        if let Some(column) = (rows[row] - *taken).pop() {
            *taken = *taken | Lines::only(column);
            owners[column] = row as u8;
            return true;
        }
        while let Some(column) = (rows[row] - *tried).pop() {
            *tried = *tried | Lines::only(column);
            if seat(rows, owners[column].into(), owners, taken, tried) {
                owners[column] = row as u8;
                return true;
            }
        }
        false
    }
    let mut owners = [0; _];
    let mut taken = Lines::NONE;
    (0..rows.len()).all(|row| seat(rows, row, &mut owners, &mut taken, &mut Lines::default()))
}

impl From<&Problem> for Board {
    fn from(problem: &Problem) -> Self {
        let n = problem.size();
        Self {
            queens: vec![Lines::NONE; n],
            blocked: problem.rows.iter().map(|&usable| Lines::first(n) - usable).collect(),
        }
    }
}

impl From<&Board> for Problem {
    fn from(board: &Board) -> Self {
        let all = Lines::first(board.size());
        let mut problem = Self { rows: board.blocked.iter().map(|&blocked| all - blocked).collect() };
        board.queens().for_each(|queen| problem.place(queen));
        problem
    }
}
