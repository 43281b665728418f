//! `nqueens scale`.

use super::board::open_text;
use super::exit::usage;
use super::output::{self, print};
use super::saving::Output;
use super::{scale_table, signals, values};
use crate::scaling::{self, Benchmark, Comparison, Machine, Pinning, Results, Rig, Rounds, SCORE_TIME};
use crate::words::{counted, duration};
use anyhow::{Context, Result};
use indicatif::ProgressBar;
use n_queens::{Error, Kernel, Method};
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// Every run's count is compared with a confirmed total, and those end here.
const LARGEST_BOARD: usize = 28;
const LARGEST_SAVED_FILE: u64 = 64 << 20;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
}

/// Score this machine, or benchmark how counting scales with the number of threads
#[derive(clap::Args)]
#[command(after_help = "Examples:
  nqueens scale --score --output mine.json
  nqueens scale
  nqueens scale 16 --method bitboard --threads 1..2 --format json --output a.json --plot a.svg
  nqueens scale --compare a.json b.json --plot both.svg")]
pub struct Args {
    /// The board size [default: the smallest whose widest run lasts half a second]
    #[arg(value_parser = values::number(0..=LARGEST_BOARD), allow_negative_numbers = true)]
    n: Option<usize>,

    /// Time the same fixed work as on any other machine, on one thread and on all, in under a minute
    #[arg(long, conflicts_with_all = ["n", "runs", "warmup", "weak"])]
    score: bool,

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

    /// Bind each thread to a CPU, taking fast cores, then slower ones, then their siblings (Linux only)
    #[arg(long)]
    pin: bool,

    /// Measure nothing, and rank these saved JSON results by speed
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["n", "score", "threads", "method", "kernel", "runs", "warmup", "weak", "pin"])]
    compare: Vec<PathBuf>,

    /// How to write the results [default: text, or what the ending of --output says]
    #[arg(short, long, value_enum)]
    format: Option<Format>,

    /// Write the results to this file, and print the table
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Draw speed, speed-up and efficiency in this SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    /// Show no progress
    #[arg(short, long)]
    quiet: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.check_outputs()?;
        let mut benchmarks = vec![];
        for path in &self.compare {
            benchmarks.extend(load(path).with_context(|| path.display().to_string())?);
        }
        if self.compare.is_empty() {
            benchmarks.push(Benchmark::new(None, self.measure()?));
        }
        let comparison = &Comparison::new(benchmarks);
        let benchmarks = &comparison.benchmarks;
        let text = match self.format() {
            Format::Text => scale_table::text(comparison),
            Format::Markdown => scale_table::markdown(comparison),
            Format::Csv => scale_table::csv(comparison)?,
            Format::Json if self.compare.is_empty() => output::json(&benchmarks[0])?,
            Format::Json => output::json(benchmarks)?,
        };
        // Each of the three is tried, so that one failure does not lose the measurements.
        let is_whole = !self.compare.is_empty() || !benchmarks[0].results.interrupted;
        let saved = self.output().map(|output| output.save(&text, is_whole));
        let drawn = self.plot().map(|plot| plot.save(&scaling::chart(comparison)?, is_whole));
        let takes_stdout = |output: Option<Output>| output.is_some_and(|output| output.is_stdout());
        let shown = match saved {
            Some(Ok(())) if takes_stdout(self.output()) || takes_stdout(self.plot()) => String::new(),
            Some(Ok(())) => scale_table::text(comparison),
            _ => text,
        };
        let printed = print(&shown);
        let caveat = comparison.caveat().filter(|caveat| !shown.contains(caveat));
        benchmarks
            .iter()
            .flat_map(Benchmark::warnings)
            .chain(caveat)
            .for_each(|warning| note!("warning: {warning}"));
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
            Format::Text | Format::Markdown => {
                Output { path, kind: "table of `nqueens scale`", is_of_kind: scale_table::is_table }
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
        let is_svg =
            |path: &&PathBuf| path.extension().is_none_or(|ending| ending.eq_ignore_ascii_case("svg"));
        if let Some(path) = self.plot.iter().find(|path| !is_svg(path)) {
            let [path, svg] = [path, &path.with_extension("svg")].map(|path| path.display().to_string());
            return Err(usage(format!("--plot draws only SVG, which {path} is not named as; try {svg}")));
        }
        Ok(())
    }

    fn measure(&self) -> Result<Results> {
        let machine = Machine::detect();
        let ladder = match &self.threads[..] {
            [] if self.score => scaling::ladder([machine.logical_cpus]),
            [] => machine.ladder(),
            asked => scaling::ladder(asked.iter().cloned().flatten()),
        };
        let rig = Rig {
            machine,
            ladder,
            method: self.method,
            kernel: self.kernel,
            pinning: self.pin.then(Pinning::new).transpose()?,
            cancel: signals::cancel_on_signals()?,
        };
        let bar = if self.quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
        let results = if self.score { self.score(&rig, &bar) } else { self.climb(&rig, &bar) };
        bar.finish_and_clear();
        results
    }

    fn score(&self, rig: &Rig, bar: &ProgressBar) -> Result<Results> {
        if rig.ladder.len() > 2 {
            return Err(usage("a score has one thread count beside 1, so give --threads a single number"));
        }
        note!("this should take about {}", duration(SCORE_TIME.as_secs_f64()));
        bar.set_length(SCORE_TIME.as_secs());
        rig.score(|elapsed| bar.set_position(elapsed.as_secs()))
    }

    fn climb(&self, rig: &Rig, bar: &ProgressBar) -> Result<Results> {
        let rounds = Rounds { weak: self.weak, runs: self.runs, warmup: self.warmup };
        let (n, seconds) = rig.plan(self.n, LARGEST_BOARD, rounds)?;
        let runs = self.warmup + self.runs;
        note!(
            "n = {n}, {}, {} of each: this should take about {}",
            counted(rig.ladder.len(), "thread count"),
            counted(runs, "run"),
            duration(seconds)
        );
        bar.set_length((rig.ladder.len() * runs) as u64);
        rig.measure(n, rounds, || bar.inc(1))
    }
}

fn load(path: &Path) -> Result<Vec<Benchmark>> {
    let mut text = String::new();
    if open_text(path)?.take(LARGEST_SAVED_FILE + 1).read_to_string(&mut text)? as u64 > LARGEST_SAVED_FILE {
        return Err(usage("over 64 MiB is too large for a scaling result"));
    }
    let stem = path.with_extension("");
    let benchmark = |(name, results): (Option<String>, Results)| {
        Benchmark::new(Some(name.as_deref().unwrap_or(&stem.to_string_lossy())), results)
    };
    Ok(Results::parse(&text)?.into_iter().map(benchmark).collect())
}
