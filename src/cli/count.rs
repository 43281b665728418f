//! `nqueens count`.

use super::board::Constraints;
use super::engine::Engine;
use super::exit::usage;
use super::output::{self, Format, print};
use super::progress::Display;
use super::totals::{Printer, Total};
use super::values::{self, Sizes};
use crate::words::duration;
use anyhow::Result;
use n_queens::{Board, Count, Counter, Error, Journals, Method, Notice, Shard, Work};
use std::path::PathBuf;
use std::time::{Duration, Instant};

const AUTOMATIC_JOURNAL_DELAY: Duration = Duration::from_secs(10);

/// Count the solutions of a board, or of a range of sizes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  nqueens count 16
  nqueens count 4..14 --format csv
  nqueens count 12 --place 0,5 --method bitboard
  nqueens count 18 --shard 0/4 --journal part-0.journal")]
pub struct Args {
    /// The board size from 0 to 32, or with constraints to 64, or a range A..B with both ends included; --board or --journal can supply it
    #[arg(value_name = "N", value_parser = values::sizes, allow_negative_numbers = true)]
    sizes: Option<Sizes>,

    /// How to count
    #[arg(short, long, default_value = "auto", value_parser = values::named::<Method>())]
    method: Method,

    #[command(flatten)]
    engine: Engine,

    /// How to print the result
    #[arg(short, long, value_enum, default_value = "text")]
    format: Format,

    #[command(flatten)]
    constraints: Constraints,

    /// Count only the solutions whose queens on white stand in exactly these rows (bit r is row r)
    #[arg(long, value_name = "HEX", value_parser = values::row_set)]
    white_rows: Option<u64>,

    /// Count the classes under rotation and reflection
    #[arg(long, conflicts_with_all = ["by_column", "shard"])]
    unique: bool,

    /// Give the count for each column of the first row's queen
    #[arg(long, conflicts_with = "shard")]
    by_column: bool,

    /// Append finished work to this file, and resume from it, or from the shard that it was begun for
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,

    /// Do not journal by default, as a count does after ten seconds
    #[arg(long, conflicts_with = "journal")]
    no_journal: bool,

    /// Count only share I (from 0) of K into the journal, for `nqueens merge`
    #[arg(
        long,
        value_name = "I/K",
        requires = "journal",
        allow_hyphen_values = true,
        // clap waives a requirement when an option that conflicts with it is given.
        conflicts_with_all = ["format", "no_journal"]
    )]
    shard: Option<Shard>,

    /// Start no work that will not be finished within this time, such as 4h; save, and exit 3 if some is left
    #[arg(long, value_name = "TIME", value_parser = values::deadline, conflicts_with = "no_journal")]
    time_limit: Option<Instant>,
}

impl Args {
    pub fn run(mut self) -> Result<()> {
        let mut journalled = None;
        if self.shard.is_none() && !self.unique && !self.by_column {
            // Whatever is wrong with the journal, the count says it.
            let path = self.journal.as_ref().filter(|path| path.is_file());
            if let Some(journals) = path.and_then(|path| Journals::read(&[path], drop).ok()) {
                self.shard = journals.shard();
                journalled = Some(journals.board());
            }
        }
        let boards = self.boards(journalled)?;
        let display = self.engine.display();
        let mut counter = self.engine.counter(&display, boards.last().map_or(0, Board::size))?;
        counter = self.time_limit.into_iter().fold(counter, Counter::deadline);
        // What a time limit cuts short must be saved, however soon that is.
        let delay = if self.time_limit.is_some() { Duration::ZERO } else { AUTOMATIC_JOURNAL_DELAY };
        match (&self.journal, dirs::state_dir().or_else(dirs::data_local_dir)) {
            (Some(path), _) => counter = counter.journal(path),
            _ if self.no_journal => {}
            (None, Some(state)) => counter = counter.automatic_journal(state.join("nqueens"), delay),
            (None, None) => display.tell(&Notice::NotJournalling("there is no home folder".into())),
        }
        let is_range = matches!(self.sizes, Some(Sizes::Range(_)));
        let is_odd_ring = |board: &Board| is_range && self.method == Method::Ring && board.size() % 2 == 1;
        if boards.iter().any(is_odd_ring) {
            note!("the ring method counts the even sizes; the odd ones take the fastest method that can");
        }
        let mut printer = Printer::new(self.format, is_range);
        if is_range {
            counter.begin_series();
        }
        for board in &boards {
            counter = counter.method(if is_odd_ring(board) { Method::Auto } else { self.method });
            let outcome = self.count(&mut counter, board, &display);
            display.finish();
            if outcome
                .as_ref()
                .is_err_and(|error| matches!(error.downcast_ref(), Some(Error::CheckFailed(_))))
            {
                counter.end_series();
            }
            outcome?.map_or(Ok(()), |total| printer.add(total))?;
        }
        counter.end_series();
        printer.finish()
    }

    /// `journalled` is the journal's board, if that has been read already.
    fn boards(&self, journalled: Option<Board>) -> Result<Vec<Board>> {
        let is_plain = self.constraints.is_empty() && self.white_rows.is_none();
        let mut board = match (&self.sizes, &self.journal) {
            (Some(Sizes::Range(_)), _) if !is_plain || self.journal.is_some() || self.by_column => {
                return Err(usage(
                    "--board, --place, --white-rows, --by-column and --journal need a single N, not a range",
                ));
            }
            (Some(Sizes::Range(sizes)), _) => {
                return Ok(sizes.clone().map(Board::new).collect::<Result<_, _>>()?);
            }
            (Some(Sizes::One(n)), _) => self.constraints.board(Some(*n))?,
            (None, Some(path)) if is_plain => match journalled {
                Some(board) => board,
                None => Journals::read(&[path], drop)?.board(),
            },
            (None, _) => self.constraints.board(None)?,
        };
        self.white_rows.map_or(Ok(()), |rows| board.keep_white_rows(rows))?;
        Ok(vec![board])
    }

    /// A shard has no total.
    fn count(&self, counter: &mut Counter, board: &Board, display: &Display) -> Result<Option<Total>> {
        let finish = |work: &Work| {
            display.finish();
            self.report_journal(work);
        };
        if let (Some(shard), Some(path)) = (self.shard, &self.journal) {
            let work = counter.count_shard(board, shard)?;
            finish(&work);
            let units = work.units;
            let path = output::shell_word(path);
            print(format!(
                "shard {shard} is finished: its {units} units are in {path}; `nqueens merge` adds up all shards\n"
            ))?;
            return Ok(None);
        }
        let total = if self.unique {
            Total::Unique(counter.count_classes(board)?)
        } else if self.by_column {
            let (by_column, count) = counter.count_by_column(board)?;
            Total::ByColumn { count, by_column: by_column.iter().map(u128::to_string).collect() }
        } else {
            Total::All(counter.count(board)?)
        };
        let Count { n, standing, work, .. } = total.count();
        finish(work);
        output::note_doubt(*n, *standing, work.journal.as_slice());
        Ok(Some(total))
    }

    fn report_journal(&self, work: &Work) {
        let Work { units, resumed_units, elapsed, .. } = work;
        if *resumed_units > 0 {
            let time = duration(elapsed.as_secs_f64());
            note!("finished in {time}, resumed with {resumed_units} of {units} units already done");
        }
        if let Some(path) = &self.journal {
            note!("the record of this run is {}", path.display());
        }
    }
}
