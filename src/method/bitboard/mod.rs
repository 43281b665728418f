//! The bitboard method: the first row's columns become tasks, which split further and then search
//! depth first on shifted masks.

mod rows;
mod scalar;
mod tasks;
mod vector;

use super::{Route, Units, Worker};
use crate::Cancel;
use crate::board::{Lines, Problem, Square};
use crate::simd::{Compress, Simd, WithSimd};
use rows::OpenRows;
use tasks::Task;
use vector::Frontier;

/// Nanoseconds for a node of the search, and for setting up a task.
const NODE_COST: f64 = 0.7;
const TASK_COST: f64 = 2000.0;
/// Placing the queen of an outer column first makes the tree about an eighth larger. This many times, that
/// costs less than wide elements do, if the parts are still large enough to fill vectors.
const MOST_NARROWING: u32 = 2;
const FEWEST_ROWS_TO_NARROW: usize = 14;

pub struct Bitboard {
    tasks: Vec<Task>,
    costs: Vec<f64>,
    divisor: u128,
}

impl Bitboard {
    pub fn new(problem: &Problem) -> Self {
        let (tasks, divisor) = tasks::cut(problem);
        let costs =
            tasks.iter().map(|task| TASK_COST + NODE_COST * OpenRows::new(&task.problem).expected_nodes());
        Self { costs: costs.collect(), tasks, divisor }
    }

    /// About the total cost, without cutting the problem into tasks.
    pub fn rough_cost(problem: &Problem) -> f64 {
        let symmetries = if problem.is_open() { 8.0 } else { 1.0 };
        NODE_COST * OpenRows::new(&problem.reduced()).expected_nodes() / symmetries
    }

    fn worker_with<'a>(
        &'a self,
        mut search: impl FnMut(&Problem, &Cancel) -> u128 + 'a,
    ) -> Box<dyn Worker + 'a> {
        Box::new(move |unit: usize, cancel: &Cancel| {
            let task = &self.tasks[unit];
            let count = search(&task.problem, cancel);
            cancel.check().map(|()| u128::from(task.weight) * count)
        })
    }
}

impl Units for Bitboard {
    fn len(&self) -> usize {
        self.tasks.len()
    }

    fn cost(&self, unit: usize) -> f64 {
        self.costs[unit]
    }

    fn divisor(&self) -> u128 {
        self.divisor
    }

    fn definition(&self) -> Vec<u64> {
        self.tasks
            .iter()
            .flat_map(|task| task.problem.rows.iter().map(|row| row.0).chain([task.weight.into()]))
            .collect()
    }

    fn worker(&self, route: Route) -> Box<dyn Worker + '_> {
        match route {
            Route::Fastest(cpu) => cpu.run(self),
            Route::Detour(_) | Route::Scalar => {
                self.worker_with(|problem, cancel| scalar::count(&OpenRows::new(problem).reversed(), cancel))
            }
        }
    }
}

impl<'a> WithSimd for &'a Bitboard {
    type Output = Box<dyn Worker + 'a>;

    fn with_simd<S: Simd>(self, _: S) -> Self::Output {
        self.worker_with(|problem, cancel| scalar::count(&OpenRows::new(problem), cancel))
    }

    fn with_compress<S: Compress>(self, simd: S) -> Self::Output {
        let mut search = Search { simd, narrow: Frontier::default(), wide: Frontier::default() };
        self.worker_with(move |problem, cancel| search.count(problem, cancel))
    }
}

/// The vector search, in the narrowest elements that pay.
struct Search<S> {
    simd: S,
    narrow: Frontier<u16>,
    wide: Frontier<u32>,
}

impl<S: Compress> Search<S> {
    fn count(&mut self, problem: &Problem, cancel: &Cancel) -> u128 {
        let rows = OpenRows::new(problem);
        let too_wide = rows.columns().bit_width().saturating_sub(u16::BITS);
        if rows.0.len() < vector::FEWEST_ROWS {
            scalar::count(&rows, cancel)
        } else if too_wide == 0 {
            self.narrow.count(self.simd, &rows, cancel)
        } else if too_wide > MOST_NARROWING || rows.0.len() < FEWEST_ROWS_TO_NARROW {
            self.wide.count(self.simd, &rows, cancel)
        } else {
            let open =
                problem.rows.iter().filter(|row| row.len() > 1).fold(Lines::NONE, |all, &row| all | row);
            let Some(outer) = open.iter().next().zip(open.iter().last()) else {
                return self.wide.count(self.simd, &rows, cancel);
            };
            let column = std::cmp::min_by_key(outer.0, outer.1, |&column| problem.column(column).len());
            let part = |row: usize| self.count(&problem.with_queen(Square { row, column }), cancel);
            problem.column(column).iter().map(part).sum()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::Cpu;

    #[test]
    fn every_width_of_vector_and_element_gives_the_scalar_sums() {
        let solution = crate::construct(24).unwrap().unwrap();
        let wide = (4..14).fold(Problem::open(24), |problem, row| {
            problem.with_queen(Square { row, column: solution[row] })
        });
        for problem in [Problem::open(12), wide] {
            let bitboard = Bitboard::new(&problem);
            let sums = |route| {
                bitboard.worker(route).count(&Vec::from_iter(0..bitboard.len()), &Cancel::new()).unwrap()
            };
            let expected = sums(Route::Scalar);
            assert!(expected.iter().any(|&sum| sum > 0));
            Cpu::with_models().for_each(|cpu| assert_eq!(sums(Route::Fastest(cpu)), expected, "{cpu:?}"));
        }
    }
}
