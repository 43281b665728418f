//! The options that every command which counts shares.

use super::progress::Display;
use super::{allowance, signals, values};
use n_queens::{Counter, Kernel};

/// Smaller boards need a few megabytes a thread, and can be over before the limits have been read.
const SMALLEST_TO_FILL_MEMORY: usize = 18;

#[derive(clap::Args)]
pub struct Engine {
    /// Threads to count on [default: the CPUs that this process may use]
    #[arg(short, long, value_name = "T", value_parser = values::threads, allow_negative_numbers = true)]
    threads: Option<usize>,

    /// The instruction set to count with
    #[arg(long, default_value = "auto", value_parser = values::named::<Kernel>())]
    kernel: Kernel,

    /// Show no progress
    #[arg(short, long)]
    quiet: bool,
}

impl Engine {
    pub fn display(&self) -> Display {
        Display::new(self.quiet)
    }

    /// A counter that reports to `display`, and that signals stop, for boards up to this size.
    pub fn counter<'a>(&self, display: &'a Display, largest: usize) -> anyhow::Result<Counter<'a>> {
        let counter = Counter::new().kernel(self.kernel).cancel_on(signals::cancel_on_signals()?);
        let counter =
            counter.on_progress(|progress| display.show(progress)).on_notice(|notice| display.tell(&notice));
        let counter = (largest >= SMALLEST_TO_FILL_MEMORY)
            .then(allowance::memory_bytes)
            .flatten()
            .into_iter()
            .fold(counter, Counter::memory_limit);
        Ok(self.threads.into_iter().fold(counter, Counter::threads))
    }
}
