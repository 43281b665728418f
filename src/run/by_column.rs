//! Counting separately for each column of the first row's queen.

use super::count::{Count, Work};
use super::counter::Counter;
use super::journal::Journalling;
use super::progress::Stage;
use super::published::judge;
use super::shard::Shard;
use crate::board::Problem;
use crate::method::Part;
use crate::{Board, Error, Method};
use std::time::Instant;

impl Counter<'_> {
    /// The count for each column of the first row's queen, and the whole count.
    ///
    /// Each column is a count of its own. A [`journal`](Self::journal) holds them all.
    pub fn count_by_column(&mut self, board: &Board) -> Result<(Vec<u128>, Count), Error> {
        let n = board.size();
        if n == 0 {
            return Ok((vec![], self.count(board)?));
        }
        Method::Auto.check(&board.into())?;
        let start = Instant::now();
        let problem = Problem::from(board);
        let columns = if board.is_constrained() { n } else { n.div_ceil(2) };
        let count_all = |counter: &mut Self| {
            let count_column = |column: usize| {
                let share = 1.0 / columns as f64;
                counter.count_column(&problem, column, Stage { before: column as f64 * share, share, start })
            };
            (0..columns).map(count_column).collect::<Result<Vec<_>, _>>()
        };
        let (counts, _) = self.in_series(count_all)?;

        let totals: Vec<u128> =
            (0..n).map(|column| counts.get(column).unwrap_or_else(|| &counts[n - 1 - column]).0).collect();
        let (total, standing) = judge(&problem, totals.iter().sum(), 1)?;
        let works = || counts.iter().map(|(_, work)| work);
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

    fn count_column(
        &mut self,
        problem: &Problem,
        column: usize,
        stage: Stage,
    ) -> Result<(u128, Work), Error> {
        let part = Part::Column(column);
        let placed = part.of(problem);
        let tally = match self.journalling {
            Journalling::File(_) => self.sum(problem, part, Shard::WHOLE, stage)?,
            // Its automatic journal is that of the board with this queen, which any count of that board finds.
            _ => self.sum(&placed, Part::All, Shard::WHOLE, stage)?,
        };
        Ok((judge(&placed, tally.sum, tally.divisor)?.0, tally.work))
    }
}
