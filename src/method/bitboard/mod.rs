//! The bitboard method: the first row's columns become tasks, which split further and then search
//! depth first on shifted masks.

mod rows;
mod scalar;
mod tasks;
mod vector;

use super::{Route, Units, Worker};
use crate::Cancel;
use crate::board::Problem;
use crate::simd::{Compress, Simd, WithSimd};
use rows::OpenRows;
use tasks::Task;
use vector::Frontier;

/// Nanoseconds for a node of the search, and for setting up a task.
const NODE_COST: f64 = 0.7;
const TASK_COST: f64 = 2000.0;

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
        mut search: impl FnMut(&OpenRows, &Cancel) -> u128 + 'a,
    ) -> Box<dyn Worker + 'a> {
        Box::new(move |unit: usize, cancel: &Cancel| {
            let task = &self.tasks[unit];
            let count = search(&OpenRows::new(&task.problem), cancel);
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
                self.worker_with(|rows, cancel| scalar::count(&rows.reversed(), cancel))
            }
        }
    }
}

impl<'a> WithSimd for &'a Bitboard {
    type Output = Box<dyn Worker + 'a>;

    fn with_simd<S: Simd>(self, _: S) -> Self::Output {
        self.worker_with(scalar::count)
    }

    fn with_compress<S: Compress>(self, simd: S) -> Self::Output {
        let (mut narrow, mut wide) = (Frontier::<u16>::default(), Frontier::<u32>::default());
        self.worker_with(move |rows, cancel| {
            if rows.0.len() < vector::FEWEST_ROWS {
                scalar::count(rows, cancel)
            } else if rows.columns() <= u16::MAX.into() {
                narrow.count(simd, rows, cancel)
            } else {
                wide.count(simd, rows, cancel)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Square;
    use crate::simd::Cpu;

    #[test]
    fn every_width_of_vector_and_lane_gives_the_scalar_sums() {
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
            Cpu::with_model().for_each(|cpu| assert_eq!(sums(Route::Fastest(cpu)), expected, "{cpu:?}"));
        }
    }
}
