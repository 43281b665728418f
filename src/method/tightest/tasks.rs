//! Cutting a problem into the tightest method's units. Journals depend on this, so it is frozen.

use crate::board::{Problem, Square};
use std::collections::VecDeque;

/// The queens that each task begins with. The problem must be reduced.
///
/// The first task in the queue gives way to one for each square of its first row with the fewest, of those that
/// have several. They join the end of the queue, unless they leave a row empty.
pub fn cut(problem: &Problem) -> Vec<Vec<Square>> {
    let open_rows = problem.rows.iter().filter(|row| row.len() > 1).count();
    let wanted = 1 << (open_rows / 2).min(13);
    let mut queue = VecDeque::from_iter(problem.can_match().then(|| (vec![], problem.clone())));
    let mut tasks = vec![];
    while queue.len() + tasks.len() < wanted
        && let Some((queens, problem)) = queue.pop_front()
    {
        let open = (0..problem.size()).filter(|&row| problem.rows[row].len() > 1);
        let Some(row) = open.min_by_key(|&row| problem.rows[row].len()) else {
            tasks.push(queens);
            continue;
        };
        for queen in problem.rows[row].iter().map(|column| Square { row, column }) {
            if let Some(child) = with_forced_queens(&problem, queen) {
                queue.push_back(([&queens[..], &[queen]].concat(), child));
            }
        }
    }
    tasks.extend(queue.into_iter().map(|(queens, _)| queens));
    tasks
}

/// Also places the queen of each row that is left one square. None if a row is left empty.
fn with_forced_queens(parent: &Problem, queen: Square) -> Option<Problem> {
    let mut problem = parent.with_queen(queen);
    let mut open: Vec<usize> =
        (0..parent.size()).filter(|&row| row != queen.row && parent.rows[row].len() > 1).collect();
    while let Some(place) = open.iter().position(|&row| problem.rows[row].len() < 2) {
        let row = open.swap_remove(place);
        problem.place(Square { row, column: problem.rows[row].single()? });
    }
    Some(problem)
}
