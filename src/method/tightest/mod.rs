//! The tightest method: a depth-first search that always fills the row or column with the fewest usable squares.
//!
//! `tasks` says what the units are, and is frozen. `search` walks the tree of `node`s, for `solve` and `list` too.

mod node;
pub mod search;
mod tasks;
pub mod tree_size;

use super::pace::Pace;
use super::{Route, Units, Worker};
use crate::board::{Problem, Square};
use crate::{Cancel, Error};
use fastrand::Rng;
use search::{Outcome, Search};
use std::ops::ControlFlow::Continue;
use std::time::Instant;

/// Nanoseconds to set up a search.
const START_COST: f64 = 5000.0;

pub struct Tightest {
    problem: Problem,
    /// The queens that each unit begins with.
    tasks: Vec<Vec<Square>>,
    cost: f64,
}

impl Tightest {
    pub fn new(problem: &Problem) -> Self {
        let problem = problem.reduced();
        let tasks = tasks::cut(&problem);
        let cost = START_COST + Self::rough_cost(&problem) / tasks.len().max(1) as f64;
        Self { problem, tasks, cost }
    }

    /// About the total cost, without cutting the problem into tasks.
    pub fn rough_cost(problem: &Problem) -> f64 {
        if problem.can_match() { node::Node::rough_cost(problem, &mut Rng::with_seed(0)) } else { 0.0 }
    }

    fn problem(&self, unit: usize) -> Problem {
        self.problem.with_queens(&self.tasks[unit])
    }
}

impl Units for Tightest {
    fn len(&self) -> usize {
        self.tasks.len()
    }

    fn cost(&self, _: usize) -> f64 {
        self.cost
    }

    fn shard_weight(&self, _: usize) -> f64 {
        1.0
    }

    fn definition(&self) -> Vec<u64> {
        let words = |queens: &Vec<Square>| {
            Vec::from_iter(
                queens.iter().map(|queen| (64 * queen.row + queen.column) as u64).chain([u64::MAX]),
            )
        };
        self.tasks.iter().flat_map(words).collect()
    }

    fn worker(&self, route: Route) -> Box<dyn Worker + '_> {
        match route {
            Route::Fastest(cpu) => Box::new(Searcher { units: self, search: Search::new(cpu) }),
            Route::Detour(_) | Route::Scalar => {
                Box::new(|unit, cancel: &Cancel| count_plainly(&self.problem(unit), cancel))
            }
        }
    }
}

struct Searcher<'a> {
    units: &'a Tightest,
    search: Search,
}

impl Worker for Searcher<'_> {
    fn count_at(&mut self, batch: &[usize], pace: &mut Pace) -> Result<Vec<u128>, Error> {
        let count = |&unit: &usize| {
            let mut solutions = 0;
            self.search.start(&self.units.problem(unit));
            self.search.run(u64::MAX, &|| pace.cancel.is_cancelled(), |_| {
                solutions += 1;
                Continue(())
            });
            pace.cancel.check().map(|()| solutions)
        };
        batch.iter().map(count).collect()
    }

    /// A unit that outlasts its share is projected from the size of its tree.
    fn sample(&mut self, batch: &[usize], share: f64, rng: &mut Rng, cancel: &Cancel) -> Result<f64, Error> {
        let nodes = (share.min(1.0) * self.units.cost * 10.0 / node::COST).max(1e4) as u64;
        let mut seconds = 0.0;
        for &unit in batch {
            let start = Instant::now();
            let problem = self.units.problem(unit);
            self.search.start(&problem);
            let outcome = self.search.run(nodes, &|| cancel.is_cancelled(), |_| Continue(()));
            let taken = start.elapsed().as_secs_f64();
            let whole = || (node::Node::rough_cost(&problem, rng) / node::COST / nodes as f64).max(1.0);
            seconds += taken * (outcome == Outcome::Paused).then(whole).unwrap_or(1.0);
            cancel.check()?;
        }
        Ok(seconds)
    }
}

/// The check on the search, with which it shares no code.
fn count_plainly(problem: &Problem, cancel: &Cancel) -> Result<u128, Error> {
    cancel.check()?;
    let problem = problem.reduced();
    let open = (0..problem.size()).filter(|&row| problem.rows[row].len() != 1);
    let Some(row) = open.min_by_key(|&row| problem.rows[row].len()) else { return Ok(1) };
    problem.rows[row]
        .iter()
        .map(|column| count_plainly(&problem.with_queen(Square { row, column }), cancel))
        .sum()
}
