//! `nqueens scale`.

use super::board::open_text;
use super::exit::usage;
use super::output::{self, Format, duration, print};
use super::saving::Output;
use super::{scale_table, signals, values};
use crate::scaling::{self, Bench, Machine, Results, Series};
use anyhow::{Context, Result};
use n_queens::{Error, Kernel, Method};
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// Every run's count is compared with a confirmed total, and those end here.
const LARGEST_BOARD: usize = 28;
const LARGEST_SAVED_FILE: u64 = 64 << 20;

/// Benchmark how counting scales with the number of threads
#[derive(clap::Args)]
#[command(after_help = "Examples:
  nqueens scale
  nqueens scale 16 --method bitboard --threads 1..2 --format json --output a.json --plot a.svg
  nqueens scale --compare a.json b.json --plot both.svg")]
pub struct Args {
    /// The board size [default: the smallest whose widest run lasts half a second]
    #[arg(value_parser = values::number(0..=LARGEST_BOARD), allow_negative_numbers = true)]
    n: Option<usize>,

    /// Thread counts, as 1,2,4 or 1..16; 1 is always measured [default: powers of two, the cores and the CPUs]
    #[arg(short, long, value_name = "LIST", value_delimiter = ',', value_parser = values::thread_span)]
    threads: Vec<RangeInclusive<usize>>,

    /// How to count
    #[arg(short, long, default_value = "auto", value_parser = values::named::<Method>())]
    method: Method,

    /// The instruction set to count with
    #[arg(long, default_value = "auto", value_parser = values::named::<Kernel>())]
    kernel: Kernel,

    /// Timed runs at each thread count
    #[arg(short, long, value_name = "R", default_value = "5", value_parser = values::number(1..=10_000))]
    runs: usize,

    /// Untimed runs at each thread count, before those
    #[arg(short, long, value_name = "W", default_value = "1", value_parser = values::number(0..=10_000))]
    warmup: usize,

    /// Run a whole one-thread count on every thread at once, which shows the machine's own ceiling
    #[arg(long)]
    weak: bool,

    /// Bind each thread to a CPU, taking physical cores before their siblings (Linux only)
    #[arg(long)]
    pin: bool,

    /// Measure nothing, and show these saved JSON results together
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["n", "threads", "method", "kernel", "runs", "warmup", "weak", "pin"])]
    compare: Vec<PathBuf>,

    /// How to write the results [default: text, or what the ending of --output says]
    #[arg(short, long, value_enum)]
    format: Option<Format>,

    /// Write the results to this file, and print the table
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Draw speed-up and efficiency in this SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    /// Show no progress
    #[arg(short, long)]
    quiet: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.check_outputs()?;
        let series = match self.compare.as_slice() {
            [] => vec![Series::new(None, self.measure()?)],
            paths => paths
                .iter()
                .map(|path| load(path).with_context(|| path.display().to_string()))
                .collect::<Result<_>>()?,
        };
        let text = match self.format() {
            Format::Text => scale_table::text(&series),
            Format::Csv => scale_table::csv(&series)?,
            Format::Json if self.compare.is_empty() => output::json(&series[0])?,
            Format::Json => output::json(&series)?,
        };
        // Each of the three is tried, so that one failure does not lose the measurements.
        let is_whole = !self.compare.is_empty() || !series[0].results.interrupted;
        let saved = self.output().map(|output| output.save(&text, is_whole));
        let drawn = self.plot().map(|plot| plot.save(&scaling::chart(&series)?, is_whole));
        let printed = print(if matches!(saved, Some(Ok(()))) { scale_table::text(&series) } else { text });
        series.iter().flat_map(Series::warnings).for_each(|warning| note!("warning: {warning}"));
        saved.into_iter().chain(drawn).chain([printed]).collect::<Result<()>>()?;
        if is_whole { Ok(()) } else { Err(Error::Cancelled.into()) }
    }

    fn format(&self) -> Format {
        let ending = self.output.as_ref().and_then(|path| path.extension()?.to_str());
        self.format.or_else(|| clap::ValueEnum::from_str(ending?, true).ok()).unwrap_or(Format::Text)
    }

    fn output(&self) -> Option<Output<'_>> {
        let path = self.output.as_ref()?;
        Some(match self.format() {
            Format::Text => {
                Output { path, kind: "table of `nqueens scale`", is_of_kind: scale_table::is_text }
            }
            Format::Csv => {
                Output { path, kind: "CSV file of `nqueens scale`", is_of_kind: scale_table::is_csv }
            }
            Format::Json => {
                Output { path, kind: "JSON result of `nqueens scale`", is_of_kind: Results::is_saved }
            }
        })
    }

    fn plot(&self) -> Option<Output<'_>> {
        Some(Output {
            path: self.plot.as_ref()?,
            kind: "chart of `nqueens scale`",
            is_of_kind: scaling::is_chart,
        })
    }

    /// Leaves every file as it is.
    fn check_outputs(&self) -> Result<()> {
        let mut taken: Vec<PathBuf> =
            self.compare.iter().filter_map(|path| path.canonicalize().ok()).collect();
        for output in self.output().into_iter().chain(self.plot()) {
            let named_twice =
                || usage(format!("{} is named twice, and would be overwritten", output.path.display()));
            if output.path.canonicalize().is_ok_and(|real| taken.contains(&real)) {
                return Err(named_twice());
            }
            match output.check()? {
                Some(real) if taken.contains(&real) => return Err(named_twice()),
                real => taken.extend(real),
            }
        }
        Ok(())
    }

    fn measure(&self) -> Result<Results> {
        let machine = Machine::detect();
        let ladder = scaling::ladder(self.threads.iter().cloned().flatten(), &machine);
        let cpus = self.pin.then(scaling::cpus_by_core).transpose()?;
        let Self { method, kernel, weak, runs, warmup, .. } = *self;
        let bench = Bench {
            machine,
            ladder,
            method,
            kernel,
            weak,
            cpus,
            runs,
            warmup,
            cancel: signals::cancel_on_signals()?,
        };
        let (n, seconds) = bench.plan(self.n, LARGEST_BOARD)?;
        note!(
            "n = {n}, {} thread counts, {} runs of each: this should take about {}",
            bench.ladder.len(),
            warmup + runs,
            duration(seconds)
        );
        let bar =
            if self.quiet { indicatif::ProgressBar::hidden() } else { indicatif::ProgressBar::no_length() };
        bar.set_length((bench.ladder.len() * (warmup + runs)) as u64);
        let results = bench.measure(n, || bar.inc(1));
        bar.finish_and_clear();
        results
    }
}

fn load(path: &Path) -> Result<Series> {
    let mut text = String::new();
    if open_text(path)?.take(LARGEST_SAVED_FILE + 1).read_to_string(&mut text)? as u64 > LARGEST_SAVED_FILE {
        return Err(usage("over 64 MiB is too large for a scaling result"));
    }
    Ok(Series::new(Some(&path.with_extension("").to_string_lossy()), Results::parse(&text)?))
}
