//! `nqueens list`.

use super::board::Constraints;
use super::values;
use n_queens::{Board, Layout, Lister};

/// List the solutions in lexicographic order of their columns
#[derive(clap::Args)]
#[command(after_help = "Examples:
  nqueens list 6
  nqueens list 12 --format columns --limit 5
  nqueens list 8 --unique --format json")]
pub struct Args {
    /// The board size from 0 to 64; --board can supply it
    #[arg(value_parser = values::number(0..=Board::MAX_SIZE), allow_negative_numbers = true)]
    n: Option<usize>,

    /// How to write each solution
    #[arg(short, long, default_value = "board", value_parser = values::named::<Layout>())]
    format: Layout,

    /// Stop after this many solutions
    #[arg(long, value_name = "K", value_parser = values::number(0..=usize::MAX), allow_negative_numbers = true)]
    limit: Option<usize>,

    /// Keep only the least of each class under rotation and reflection
    #[arg(long)]
    unique: bool,

    #[command(flatten)]
    constraints: Constraints,

    /// Threads to search on [default: the CPUs that this process may use]
    #[arg(short, long, value_name = "T", value_parser = values::threads, allow_negative_numbers = true)]
    threads: Option<usize>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let lister = Lister::new(self.format)
            .unique(self.unique)
            .limit(self.limit.map_or(u64::MAX, |limit| limit as u64));
        let lister = self.threads.into_iter().fold(lister, Lister::threads);
        lister.write(&self.constraints.board(self.n)?, &mut std::io::stdout().lock())?;
        Ok(())
    }
}
