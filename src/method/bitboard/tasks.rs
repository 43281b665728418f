//! Cutting a problem into tasks: by the first row's column, then further, to feed many cores. They are the
//! method's units, so this is frozen.

use crate::board::{Lines, Problem, Square};

/// Tasks are split over further rows until there are this many ...
const ENOUGH_TASKS: usize = 4096;
/// ... or until they have this few open rows.
const FEWEST_OPEN_ROWS: usize = 11;

/// A part of the problem, each of whose solutions counts `weight` times.
pub struct Task {
    pub problem: Problem,
    pub weight: u8,
}

/// The tasks, and the number by which their weighted sum exceeds the count.
pub fn cut(problem: &Problem) -> (Vec<Task>, u128) {
    let n = problem.size();
    let (mut tasks, divisor) = if problem.is_open() && n > 0 {
        ((0..n.div_ceil(2)).rev().flat_map(|column| border_tasks(n, column)).collect(), 3)
    } else {
        (vec![Task { problem: problem.reduced(), weight: 1 }], 1)
    };
    while tasks.len() < ENOUGH_TASKS && tasks.iter().any(|task| row_to_split(task).is_some()) {
        tasks = tasks.into_iter().flat_map(split_over_a_row).collect();
    }
    (tasks, divisor)
}

fn row_to_split(task: &Task) -> Option<usize> {
    let mut open = (0..task.problem.size()).filter(|&row| task.problem.rows[row].len() > 1);
    open.next().filter(|_| open.count() >= FEWEST_OPEN_ROWS)
}

fn split_over_a_row(task: Task) -> Vec<Task> {
    let Some(row) = row_to_split(&task) else { return vec![task] };
    let part =
        |column| Task { problem: task.problem.with_queen(Square { row, column }), weight: task.weight };
    task.problem.rows[row].iter().map(part).collect()
}

/// The tasks whose first-row queen is in this column, left of the centre or on it.
///
/// A border queen's key is its distance from the nearest corner. Some symmetry moves a queen with
/// the largest key to this half of the first row, so the other three borders need no larger key.
/// If m borders share that key, the eight images of a solution are met m times: it weighs 8/m,
/// or half as much where the mirror image is met too. Weights are tripled to keep them whole.
fn border_tasks(n: usize, first: usize) -> Vec<Task> {
    let key = |line: usize| line.min(n - 1 - line);
    let allowed: Lines = (0..n).filter(|&line| key(line) <= first).collect();
    let tied = Lines::only(first) | Lines::only(n - 1 - first);
    let images = if tied.len() == 1 { 4 } else { 8 };
    let top = Problem::open(n).with_queen(Square { row: 0, column: first });
    let mut tasks = vec![];
    // Placing the side queens frees two bits of every mask. The bottom one is only confined:
    // placing it too would repeat the top of the tree for each of its squares.
    for left in (top.column(0) & allowed).iter() {
        let two = top.with_queen(Square { row: left, column: 0 });
        for right in (two.column(n - 1) & allowed).iter() {
            for (bottom, bottom_ties) in [(allowed - tied, 0), (tied, 1)] {
                let mut problem = two.with_queen(Square { row: right, column: n - 1 });
                problem.rows[n - 1] = problem.rows[n - 1] & bottom;
                let ties = 1 + bottom_ties + u8::from(tied.contains(left)) + u8::from(tied.contains(right));
                if let Some(column) = problem.rows[n - 1].single() {
                    problem.place(Square { row: n - 1, column });
                }
                if !problem.rows[n - 1].is_empty() {
                    tasks.push(Task { problem, weight: 3 * images / ties });
                }
            }
        }
    }
    tasks
}
