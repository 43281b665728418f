//! The two textbook searches, kept plain as oracles and baselines.

use super::{Route, Units, Worker};
use crate::board::{Problem, Square};
use crate::{Cancel, Error};

/// The number of solutions, or anything if cancelled.
type Search = fn(&Problem, &Cancel) -> u128;

const FLAGS: Search = |problem, cancel| Flags::new().count(problem, 0, cancel);
const SWAP: Search = |problem, cancel| permute(problem, &mut Vec::from_iter(0..problem.size()), 0, cancel);

/// Unit `a * n + b` has its first two queens in columns a and b.
pub struct Textbook {
    problem: Problem,
    search: Search,
    other_search: Search,
}

impl Textbook {
    pub fn flags(problem: &Problem) -> Self {
        Self { problem: problem.clone(), search: FLAGS, other_search: SWAP }
    }

    pub fn swap(problem: &Problem) -> Self {
        Self { problem: problem.clone(), search: SWAP, other_search: FLAGS }
    }

    fn count(&self, search: Search, unit: usize, cancel: &Cancel) -> Result<u128, Error> {
        let n = self.problem.size();
        let mut problem = self.problem.clone();
        if n >= 2 {
            problem.place(Square { row: 0, column: unit / n });
            problem.place(Square { row: 1, column: unit % n });
        }
        let count = search(&problem, cancel);
        cancel.check().map(|()| count)
    }
}

impl Units for Textbook {
    fn len(&self) -> usize {
        self.problem.size().pow(2).max(1)
    }

    fn cost(&self, unit: usize) -> f64 {
        let n = self.problem.size();
        let attacked = n >= 2 && (unit / n).abs_diff(unit % n) <= 1;
        if attacked {
            100.0
        } else {
            (2..n).map(|choices| (0.4 * choices as f64).max(2.7)).product::<f64>() * 10.0
        }
    }

    fn worker(&self, route: Route) -> Box<dyn Worker + '_> {
        let search = if matches!(route, Route::Fastest(_)) { self.search } else { self.other_search };
        Box::new(move |unit, cancel: &Cancel| self.count(search, unit, cancel))
    }
}

/// Which columns and diagonals hold a queen.
struct Flags {
    columns: [bool; 32],
    rising: [bool; 64],
    falling: [bool; 64],
}

impl Flags {
    fn new() -> Self {
        Self { columns: [false; 32], rising: [false; 64], falling: [false; 64] }
    }

    fn count(&mut self, problem: &Problem, row: usize, cancel: &Cancel) -> u128 {
        let n = problem.size();
        if row == n || cancel.is_cancelled() {
            return 1;
        }
        let mut count = 0;
        for column in 0..n {
            let rising = row + column;
            let falling = n + row - column;
            if !(self.columns[column] || self.rising[rising] || self.falling[falling])
                && problem.allows(row, column)
            {
                (self.columns[column], self.rising[rising], self.falling[falling]) = (true, true, true);
                count += self.count(problem, row + 1, cancel);
                (self.columns[column], self.rising[rising], self.falling[falling]) = (false, false, false);
            }
        }
        count
    }
}

/// Tries each unused column, which are `columns[row..]`, in this row.
fn permute(problem: &Problem, columns: &mut [usize], row: usize, cancel: &Cancel) -> u128 {
    if row == columns.len() || cancel.is_cancelled() {
        return 1;
    }
    let mut count = 0;
    for choice in row..columns.len() {
        columns.swap(row, choice);
        let on_a_diagonal = |earlier: usize| row - earlier == columns[row].abs_diff(columns[earlier]);
        if problem.allows(row, columns[row]) && !(0..row).any(on_a_diagonal) {
            count += permute(problem, columns, row + 1, cancel);
        }
        columns.swap(row, choice);
    }
    count
}
