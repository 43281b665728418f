//! Cutting a board into problems that suit the search by rows, and whose solutions in order are the board's.

use super::search::rough_cost;
use crate::board::{Lines, Problem, Square};
use crate::method::tightest::Tightest;
use crate::method::tightest::search::{Outcome, Search};
use crate::{Board, Cancel};
use std::ops::ControlFlow::{Break, Continue};

/// Nanoseconds of search by rows that are not worth improving on.
const CHEAP: f64 = 1e6;
/// The most solutions that are found out of order and sorted.
const MOST_SORTED: usize = 2048;

/// A constrained board may have rows far down that doom most starts. The tightest search sees those at once, so where
/// it is cheaper it finds the solutions, and each is a part. If they are too many, the first open row splits the problem.
pub(super) struct Parts {
    /// The next is last. Each says whether it is to be given as it is.
    stack: Vec<(Problem, bool)>,
    search: Search,
    stop: Cancel,
}

impl Parts {
    /// If `unique`, their solutions only include the least of each class.
    pub fn new(board: &Board, unique: bool, stop: Cancel) -> Self {
        let n = board.size();
        let stack = match unique && n > 0 {
            true => (0..n.div_ceil(2)).rev().map(|first| (least_images(n, first), true)).collect(),
            false => vec![(board.into(), !board.is_constrained())],
        };
        Self { stack, search: Search::fastest(), stop }
    }

    /// None if they are too many.
    fn solutions(&mut self, problem: &Problem) -> Option<Vec<Vec<usize>>> {
        let mut solutions = vec![];
        self.search.start(problem);
        let outcome = self.search.run(u64::MAX, &|| self.stop.is_cancelled(), |queens| {
            solutions.push(Square::columns(queens));
            if solutions.len() < MOST_SORTED { Continue(()) } else { Break(()) }
        });
        solutions.sort_unstable();
        (outcome == Outcome::Finished).then_some(solutions)
    }
}

impl Iterator for Parts {
    type Item = Problem;

    fn next(&mut self) -> Option<Problem> {
        while !self.stop.is_cancelled() {
            let (problem, is_ready) = self.stack.pop()?;
            if is_ready {
                return Some(problem);
            }
            let problem = problem.reduced();
            if !problem.can_match() {
                continue;
            }
            let by_rows = rough_cost(&problem);
            if by_rows < CHEAP || by_rows < Tightest::rough_cost(&problem) {
                return Some(problem);
            }
            if let Some(solutions) = self.solutions(&problem) {
                let part = |columns: Vec<usize>| {
                    (Problem { rows: columns.into_iter().map(Lines::only).collect() }, true)
                };
                self.stack.extend(solutions.into_iter().rev().map(part));
            } else if let Some(row) = problem.rows.iter().position(|row| row.len() > 1) {
                let columns = Vec::from_iter(problem.rows[row].iter());
                self.stack.extend(
                    columns
                        .into_iter()
                        .rev()
                        .map(|column| (problem.with_queen(Square { row, column }), false)),
                );
            }
        }
        None
    }
}

/// In the least image of a solution, no border queen is nearer to a corner than the first row's.
fn least_images(n: usize, first: usize) -> Problem {
    let mut problem = Problem::open(n).with_queen(Square { row: 0, column: first });
    let near_corner: Lines = (0..first).chain(n - first..n).collect();
    near_corner
        .iter()
        .for_each(|row| problem.rows[row] = problem.rows[row] - Lines::only(0) - Lines::only(n - 1));
    problem.rows[n - 1] = problem.rows[n - 1] - near_corner;
    problem
}
