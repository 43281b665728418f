//! Counting separately for each column of the first row's queen.

use super::count::{Count, Work};
use super::counter::{Counter, Journalling};
use super::journal::set_aside;
use super::progress::{Notice, Stage};
use super::published::judge;
use crate::{Board, Error};
use std::time::Instant;

impl Counter<'_> {
    /// The count for each column of the first row's queen, and the whole count.
    ///
    /// Each column is a count of its own, so only automatic journals can be kept.
    pub fn count_by_column(&mut self, board: &Board) -> Result<(Vec<u128>, Count), Error> {
        if matches!(self.journalling, Journalling::File(_)) {
            return Err(Error::Invalid(
                "a journal holds one count, and each column is a count of its own".into(),
            ));
        }
        let (n, start) = (board.size(), Instant::now());
        if n == 0 {
            return Ok((vec![], self.count(board)?));
        }
        let stages = if board.is_constrained() { n } else { n.div_ceil(2) };
        let journalling = self.journalling.clone();
        let count_column = |index| {
            self.stage = Some(Stage { index, stages, first_began: start });
            if let Journalling::Automatic { folder, delay } = journalling.clone() {
                self.journalling =
                    Journalling::Automatic { folder, delay: delay.saturating_sub(start.elapsed()) };
            }
            let mut board = board.clone();
            board.place(0, index).and_then(|()| self.count(&board))
        };
        let counts: Result<Vec<Count>, Error> = (0..stages).map(count_column).collect();
        (self.stage, self.journalling) = (None, journalling);
        let counts = counts?;

        // Only now are the journals set aside: until the last column is done, a resume needs them all.
        let works = || counts.iter().map(|count| &count.work);
        for error in works().filter_map(|work| set_aside(work.journal.as_ref()?).err()) {
            (self.on_notice)(Notice::NotJournalling(error.to_string()));
        }
        let totals: Vec<u128> = (0..n)
            .map(|column| counts.get(column).unwrap_or_else(|| &counts[n - 1 - column]).total)
            .collect();
        let (total, standing) = judge(&board.into(), totals.iter().sum(), 1)?;
        let work = Work {
            elapsed: start.elapsed(),
            busy: works().map(|work| work.busy).sum(),
            units: works().map(|work| work.units).sum(),
            resumed_units: works().map(|work| work.resumed_units).sum(),
            journal: None,
            ..works().max_by_key(|work| work.units).expect("n is not 0").clone()
        };
        Ok((totals, Count { total, standing, work }))
    }
}
