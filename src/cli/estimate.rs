//! `nqueens estimate`.

use super::board::Constraints;
use super::engine::Engine;
use super::output::{self, Format, print};
use super::values;
use crate::words::{counted, duration, rounded};
use n_queens::{Board, Estimate, Method};
use std::time::Duration;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Project the time and memory of a count on this machine, from samples
#[derive(clap::Args)]
#[command(after_help = "Examples:
  nqueens estimate 24
  nqueens estimate 24 --place 0,5
  nqueens estimate 22 --threads 1 --seconds 3 --format json")]
pub struct Args {
    /// The board size from 0 to 32, or with constraints to 64; --board can supply it
    #[arg(value_parser = values::number(0..=Board::MAX_SIZE), allow_negative_numbers = true)]
    n: Option<usize>,

    #[command(flatten)]
    constraints: Constraints,

    /// About how long to sample [default: 9, and on an empty board 30 more for each size above 26]
    #[arg(long, value_name = "S", value_parser = values::number(1..=86_400), allow_negative_numbers = true)]
    seconds: Option<usize>,

    /// The method to project
    #[arg(short, long, default_value = "auto", value_parser = values::named::<Method>())]
    method: Method,

    #[command(flatten)]
    engine: Engine,

    /// How to print the result
    #[arg(short, long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(serde::Serialize)]
struct Projection {
    #[serde(flatten)]
    estimate: Estimate,
    /// Only the command can tell, since the process holds nothing else.
    memory_bytes: u64,
}

const CSV_KEYS: [&str; 11] = [
    "n",
    "kernel",
    "threads",
    "core_hours",
    "wall_seconds",
    "relative_error",
    "memory_bytes",
    "samples",
    "units",
    "method",
    "sampling_threads",
];

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let board = self.constraints.board(self.n)?;
        let n = board.size();
        let longer = if board.is_constrained() { 0 } else { 30 * n.saturating_sub(26) };
        let allowed = Duration::from_secs(self.seconds.unwrap_or(9 + longer) as u64);
        let display = self.engine.display();
        let mut system = System::new();
        let mut memory_bytes = 0;
        // The samples use the buffers that the count would, so the most that they hold is its memory.
        let watch = |mut progress: n_queens::Progress| {
            memory_bytes = memory_bytes.max(system.as_mut().map_or(0, resident_bytes));
            progress.fraction = progress.elapsed.div_duration_f64(allowed).min(1.0);
            progress.remaining = allowed.checked_sub(progress.elapsed);
            display.show(progress);
        };
        let estimate = self
            .engine
            .counter(&display, n)?
            .method(self.method)
            .on_progress(watch)
            .estimate(&board, allowed);
        display.finish();
        let estimate = estimate?;
        let memory_bytes = memory_bytes * estimate.threads as u64 / estimate.sampling_threads as u64;
        let projection = Projection { estimate, memory_bytes };
        print(match self.format {
            Format::Text => projection.text(),
            Format::Json => output::json(&projection)?,
            Format::Csv => output::csv_of(&CSV_KEYS, [serde_json::to_value(projection)?])?,
        })
    }
}

impl Projection {
    fn text(&self) -> String {
        let Estimate { n, method, kernel, threads, samples, units, relative_error, sampling_threads, .. } =
            &self.estimate;
        let range = |value: f64, show: fn(f64) -> String| match samples {
            0 => show(value),
            _ => {
                let [low, high] =
                    [-1.0, 1.0].map(|sign| show((value * (1.0 + sign * relative_error)).max(0.0)));
                format!("{} ({low} to {high})", show(value))
            }
        };
        let basis = match samples {
            0 => "measured by running the whole count".into(),
            _ => format!("projected from {samples} samples; ranges are two standard errors of the sampling"),
        };
        let scaling = match sampling_threads < threads {
            true => format!(
                "timed on {}; wall time and memory are projected to {threads} such CPUs\n",
                counted(sampling_threads, "CPU")
            ),
            false => String::new(),
        };
        format!(
            "n = {n}, {method} method, {kernel} kernel, {units} units\n\
             core-hours  {}\nwall time   {} with --threads {threads}\nmemory      about {} MB\n{basis}\n{scaling}",
            range(self.estimate.core_seconds / 3600.0, rounded),
            range(self.estimate.wall_seconds, duration),
            self.memory_bytes.div_ceil(1_000_000),
        )
    }
}

fn resident_bytes(system: &mut System) -> u64 {
    let Ok(pid) = sysinfo::get_current_pid() else { return 0 };
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
    system.process(pid).map_or(0, sysinfo::Process::memory)
}
