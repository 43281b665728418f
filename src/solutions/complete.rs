//! One solution of a constrained board.
//!
//! A search that begins badly can stay in a barren part of its tree for ever. So each gets only some nodes, and then
//! leaves the parts that it has not seen to the next round. That spreads the effort as restarts would, but repeats none
//! of it, and gives the threads their tasks.

use crate::board::{Problem, Square};
use crate::method::tightest::search::{Outcome, Search};
use crate::run::runner::Runner;
use crate::{Board, Cancel, Error};
use rayon::iter::{ParallelBridge, ParallelIterator};
use std::ops::ControlFlow::Break;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A task gets this many nodes, and more for each task of its round, so that memory grows far more slowly than time.
const FEWEST_NODES: u64 = 500;
const NODES_PER_TASK: u64 = 16;

/// The queens that a part of the tree begins with.
type Task = Vec<Square>;

enum Finding {
    Solution(Vec<usize>),
    Remainder(Vec<Task>),
}

/// One solution of a board, always the same, or `None` if there is none. It uses the CPUs that the process may use.
///
/// Ordinary boards are answered at once, but the problem is NP-complete: a hard one may run until cancelled.
pub fn complete(board: &Board, cancel: &Cancel) -> Result<Option<Vec<usize>>, Error> {
    find(board, &Runner { cancel: cancel.clone(), ..Runner::default() })
}

/// The same on this many threads, which do not change the solution.
pub fn complete_on(board: &Board, threads: usize, cancel: &Cancel) -> Result<Option<Vec<usize>>, Error> {
    let runner = Runner { threads: Some(threads), cancel: cancel.clone(), ..Runner::default() };
    runner.thread_limit().and_then(|_| find(board, &runner))
}

fn find(board: &Board, runner: &Runner) -> Result<Option<Vec<usize>>, Error> {
    let problem = &Problem::from(board).reduced();
    let mut tasks = Vec::from_iter(problem.can_match().then(Task::new));
    let mut pool = None;
    while !tasks.is_empty() {
        let nodes = FEWEST_NODES + NODES_PER_TASK * (tasks.len() as u64 - 1);
        let first_solved = AtomicUsize::new(usize::MAX);
        let attempt = |search: &mut Search, (number, task): (usize, &Task)| {
            let should_stop =
                || runner.cancel.is_cancelled() || first_solved.load(Ordering::Relaxed) < number;
            let finding = attempt(search, problem, task, nodes, &should_stop);
            if matches!(finding, Finding::Solution(_)) {
                first_solved.fetch_min(number, Ordering::Relaxed);
            }
            (number, finding)
        };
        let numbered =
            tasks.iter().enumerate().take_while(|_| first_solved.load(Ordering::Relaxed) == usize::MAX);
        let mut findings: Vec<(usize, Finding)> = match &mut pool {
            // Most boards need no more.
            None if tasks.len() == 1 => numbered.map(|task| attempt(&mut Search::fastest(), task)).collect(),
            Some(pool) => rayon::ThreadPool::install(pool, || {
                numbered.par_bridge().map_init(Search::fastest, attempt).collect()
            }),
            None => {
                pool = Some(runner.pool(runner.thread_limit()?)?);
                continue;
            }
        };
        runner.cancel.check()?;
        findings.sort_unstable_by_key(|&(number, _)| number);
        tasks.clear();
        for (_, finding) in findings {
            match finding {
                Finding::Solution(columns) => return Ok(Some(columns)),
                Finding::Remainder(more) => tasks.extend(more),
            }
        }
    }
    Ok(None)
}

fn attempt(
    search: &mut Search,
    problem: &Problem,
    task: &Task,
    nodes: u64,
    should_stop: &dyn Fn() -> bool,
) -> Finding {
    let mut solution = None;
    search.start(&problem.with_queens(task));
    let outcome = search.run(if should_stop() { 0 } else { nodes }, should_stop, |queens| {
        solution = Some(Square::columns(queens));
        Break(())
    });
    let longer = |mut queens: Task| {
        queens.retain(|queen| problem.rows[queen.row].len() > 1 && !task.contains(queen));
        [&task[..], &queens].concat()
    };
    match solution {
        Some(columns) => Finding::Solution(columns),
        None if outcome == Outcome::Paused => Finding::Remainder(search.remainder().map(longer).collect()),
        None => Finding::Remainder(vec![]),
    }
}
