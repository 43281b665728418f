//! Counting separately for each column of the first row's queen.

use super::count::{Count, Tally, Work};
use super::counter::Counter;
use super::journal::{Journalling, automatic, parts_in};
use super::progress::Stage;
use super::published::judge;
use super::shard::Shard;
use crate::board::Problem;
use crate::method::{Part, Plan};
use crate::{Board, Error, Method};
use std::time::Instant;

impl Counter<'_> {
    /// The count for each column of the first row's queen, and the whole count.
    ///
    /// A [`journal`](Self::journal) holds all the columns.
    pub fn count_by_column(&mut self, board: &Board) -> Result<(Vec<u128>, Count), Error> {
        let n = board.size();
        if n == 0 {
            return Ok((vec![], self.count(board)?));
        }
        Method::Auto.check(&board.into())?;
        let start = Instant::now();
        let problem = Problem::from(board);
        let parts = self.parts_by_column(&problem)?;
        let count_all = |counter: &mut Self| {
            let share = 1.0 / parts.len() as f64;
            let count = |(index, &part): (usize, &Part)| {
                counter.count_part(&problem, part, Stage { before: index as f64 * share, share, start })
            };
            parts.iter().enumerate().map(count).collect::<Result<Vec<_>, _>>()
        };
        let (tallies, _) = self.in_series(count_all)?;

        let mut totals = vec![0; n];
        for (part, tally) in parts.iter().zip(&tallies) {
            let own = part.of(&problem);
            for (column, &sum) in own.rows[0].iter().zip(&tally.sums) {
                totals[column] = judge(&Part::Column(column).of(&problem), sum, tally.divisor)?.0;
                if problem.is_open() {
                    totals[n - 1 - column] = totals[column];
                }
            }
        }
        let (total, standing) = judge(&problem, totals.iter().sum(), 1)?;
        let works = || tallies.iter().map(|tally| &tally.work);
        let largest = works().max_by_key(|work| work.units).expect("n is not 0").clone();
        let work = Work {
            elapsed: start.elapsed(),
            busy: works().map(|work| work.busy).sum(),
            units: works().map(|work| work.units).sum(),
            resumed_units: works().map(|work| work.resumed_units).sum(),
            journal: largest.journal.clone().filter(|_| matches!(self.journalling, Journalling::File(_))),
            ..largest
        };
        Ok((totals, Count { n, total, standing, work }))
    }

    /// The split counts the columns of each parity together, and other methods each column alone. Work that
    /// has been begun goes on as it was. On an empty board the columns that are left out are mirror images.
    fn parts_by_column(&self, problem: &Problem) -> Result<Vec<Part>, Error> {
        let n = problem.size();
        let [columns, parities] = if problem.is_open() { [n.div_ceil(2), 1 + n % 2] } else { [n, 2] };
        let apart: Vec<Part> = (0..columns).map(Part::Column).collect();
        let together: Vec<Part> = (0..parities.min(n)).map(Part::Columns).collect();
        let may_split = matches!(self.method, Method::Auto | Method::Split);
        let [is_together, is_apart] = match &self.journalling {
            Journalling::Off => [false; 2],
            Journalling::File(path) => {
                let begun = parts_in(path, &self.runner.cancel);
                [&together, &apart].map(|parts| parts.iter().any(|part| begun.contains(part)))
            }
            Journalling::Automatic { folder, .. } => {
                let exists = |problem: &Problem, part| {
                    [Method::Auto, Method::Split]
                        .iter()
                        .any(|&method| automatic::path(folder, problem, part, method).exists())
                };
                [
                    may_split && together.iter().any(|&part| exists(problem, part)),
                    apart.iter().any(|part| exists(&part.of(problem), Part::All)),
                ]
            }
        };
        if is_together || is_apart || !may_split {
            return Ok(if is_together { together } else { apart });
        }
        self.method.check(problem)?;
        for part in &together {
            let own = part.of(problem);
            if !own.is_hopeless()
                && Plan::new(&own, Part::All, self.method, &self.runner.cancel)?.method == Method::Split
            {
                return Ok(together);
            }
        }
        Ok(apart)
    }

    fn count_part(&mut self, problem: &Problem, part: Part, stage: Stage) -> Result<Tally, Error> {
        match (part, &self.journalling) {
            // Its automatic journal is that of the board with this queen, which any count of that board finds.
            (Part::Column(_), Journalling::Off | Journalling::Automatic { .. }) => {
                self.sum(&part.of(problem), Part::All, Shard::WHOLE, stage)
            }
            _ => self.sum(problem, part, Shard::WHOLE, stage),
        }
    }
}
