//! `nqueens solve`.

use super::board::Constraints;
use super::{picture, values};
use crate::words::duration;
use anyhow::{Context, Result};
use n_queens::{Board, Cancel, Layout, MAX_CONSTRUCTED_SIZE};
use std::io::{BufWriter, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// That of the search's thread, whatever the environment says.
const STACK_BYTES: usize = 2 << 20;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Board,
    Columns,
    Json,
    Svg,
}

/// Print one solution
#[derive(clap::Args)]
#[command(after_help = "Examples:
  nqueens solve 8
  nqueens solve 1000000 > columns.txt
  nqueens solve 40 --place 0,0 --place 20,7 --format svg > board.svg")]
pub struct Args {
    /// The board size: up to ten million, or with constraints up to 64; --board can supply it
    #[arg(value_parser = values::number(0..=MAX_CONSTRUCTED_SIZE), allow_negative_numbers = true)]
    n: Option<usize>,

    /// How to write it [default: board, or above n = 64 columns]
    #[arg(short, long, value_enum)]
    format: Option<Format>,

    #[command(flatten)]
    constraints: Constraints,

    /// Threads to search on [default: the CPUs that this process may use]
    #[arg(short, long, value_name = "T", value_parser = values::threads, allow_negative_numbers = true)]
    threads: Option<usize>,

    /// Do not say that a long search is still working
    #[arg(short, long)]
    quiet: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (board, solution) = match self.n {
            Some(n) if self.constraints.is_empty() => (None, n_queens::construct(n)?),
            n => {
                let board = self.constraints.board(n)?;
                let solution = self.complete(&board)?;
                (Some(board), solution)
            }
        };
        let columns = solution.context("there is no solution")?;
        n_queens::check(&columns).context("the solution found is wrong")?;
        let mut out = BufWriter::with_capacity(1 << 16, std::io::stdout().lock());
        match self.format.unwrap_or(if columns.len() <= Board::MAX_SIZE {
            Format::Board
        } else {
            Format::Columns
        }) {
            Format::Board => Layout::Board.write(&columns, &mut out),
            Format::Columns => Layout::Columns.write(&columns, &mut out),
            Format::Json => Layout::Json.write(&columns, &mut out),
            Format::Svg => picture::draw(&columns, board.as_ref(), &mut out),
        }?;
        Ok(out.flush()?)
    }

    /// Searches, and shows now and then that it is still at work.
    fn complete(&self, board: &Board) -> Result<Option<Vec<usize>>> {
        let start = Instant::now();
        let (sender, receiver) = mpsc::channel();
        let board = board.clone();
        let threads = self.threads;
        let search = move || {
            sender.send(match threads {
                Some(threads) => n_queens::complete_on(&board, threads, &Cancel::new()),
                None => n_queens::complete(&board, &Cancel::new()),
            })
        };
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(search).context("cannot start a thread")?;
        loop {
            match receiver
                .recv_timeout(start.elapsed().clamp(Duration::from_secs(1), Duration::from_secs(60)))
            {
                Err(RecvTimeoutError::Timeout) if self.quiet => {}
                Err(RecvTimeoutError::Timeout) => {
                    note!(
                        "still searching after {}; Ctrl-C stops it",
                        duration(start.elapsed().as_secs_f64())
                    );
                }
                outcome => return Ok(outcome??),
            }
        }
    }
}
