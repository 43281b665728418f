//! `nqueens status`.

use super::output::{self, Format, print};
use super::progress::Display;
use super::values;
use crate::words::{duration, rounded};
use anyhow::{Result, ensure};
use n_queens::{Journals, ShardState, Status};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

/// A list in a message is cut after this many characters.
const LONGEST_LIST: usize = 200;

/// Show how far a count has come, from its journals
#[derive(clap::Args)]
#[command(after_help = "Examples:
  nqueens status q30
  nqueens status q30 --unfinished")]
pub struct Args {
    /// Journals of one count, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// The number of shards [default: that of the latest run]
    #[arg(long, value_name = "K", value_parser = values::number(1..=n_queens::Shard::MAX_SHARES))]
    shards: Option<usize>,

    /// Print just the shards that are not finished, as a list for `sbatch --array`
    #[arg(long, conflicts_with = "format")]
    unfinished: bool,

    /// Print just the shards with a unit that two routes do not yet agree on, likewise
    #[arg(long, conflicts_with_all = ["format", "unfinished"])]
    unverified: bool,

    /// How to print it
    #[arg(short, long, value_enum, default_value = "text")]
    format: Format,
}

/// Lists of shards are written as for `sbatch --array`.
#[derive(serde::Serialize)]
pub struct Summary {
    n: usize,
    method: String,
    units: usize,
    missing_units: usize,
    disputed_units: usize,
    done: f64,
    verified: f64,
    core_hours: f64,
    core_hours_left: Option<f64>,
    done_per_hour: Option<f64>,
    last_record: Option<String>,
    finish: Option<String>,
    shards: Option<usize>,
    finished_shards: String,
    begun_shards: String,
    missing_shards: String,
    pub unfinished_shards: String,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let display = Display::new(true);
        let journals = Journals::read_disputed(&self.paths, |notice| display.tell(&notice))?;
        let status = journals.status(self.shards)?;
        if self.unfinished || self.unverified {
            ensure!(
                !status.shards.is_empty(),
                "these journals do not say how many shards there are; give --shards K"
            );
            let wanted = if self.unfinished { ShardState::Finished } else { ShardState::Verified };
            let list = list(&status, |state| state < wanted);
            return print(if list.is_empty() { list } else { list + "\n" });
        }
        let summary = Summary::new(&journals, &status);
        print(match self.format {
            Format::Text => summary.text(&status),
            Format::Json => output::json(&summary)?,
            Format::Csv => output::csv([summary])?,
        })
    }
}

impl Summary {
    pub fn new(journals: &Journals, status: &Status) -> Self {
        let seconds_left =
            status.rate.filter(|_| status.missing_units > 0).map(|rate| (1.0 - status.done) / rate);
        let finish = seconds_left
            .and_then(|left| SystemTime::now().checked_add(Duration::try_from_secs_f64(left).ok()?));
        Self {
            n: journals.board().size(),
            method: journals.method().to_string(),
            units: journals.units(),
            missing_units: status.missing_units,
            disputed_units: status.disputed_units.len(),
            done: status.done,
            verified: status.verified,
            core_hours: status.core_seconds / 3600.0,
            core_hours_left: status.core_seconds_left.map(|seconds| seconds / 3600.0),
            done_per_hour: status.rate.map(|rate| 3600.0 * rate),
            last_record: status.last_record.and_then(date),
            finish: finish.and_then(date),
            shards: Some(status.shards.len()).filter(|&shards| shards > 0),
            finished_shards: list(status, |state| state >= ShardState::Finished),
            begun_shards: list(status, |state| state == ShardState::Begun),
            missing_shards: list(status, |state| state == ShardState::Missing),
            unfinished_shards: list(status, |state| state < ShardState::Finished),
        }
    }

    fn text(&self, status: &Status) -> String {
        let Self { n, method, units, missing_units, .. } = self;
        let left =
            self.core_hours_left.map_or(String::new(), |left| format!(", about {} left", rounded(left)));
        let mut lines = vec![
            ("done", format!("{}, {} units", percent(self.done), units - missing_units)),
            ("computed twice", percent(self.verified)),
            ("core-hours", format!("{} spent{left}", rounded(self.core_hours))),
        ];
        if let (Some(rate), Some(last), 1..) = (status.rate, &self.last_record, missing_units) {
            lines.push(("recent rate", format!("1% in {}, up to {last}", duration(0.01 / rate))));
            let date = self.finish.as_ref().map_or(String::new(), |date| format!("{date}, "));
            lines.push(("finish", format!("{date}in {} at that rate", duration((1.0 - self.done) / rate))));
        }
        if let Some(unit) = status.disputed_units.first() {
            lines.push((
                "disputed units",
                format!(
                    "{}, from unit {unit} on; `nqueens audit --journal FILE` settles them",
                    self.disputed_units
                ),
            ));
        }
        if let Some(shards @ 2..) = self.shards {
            let count =
                |wanted: fn(ShardState) -> bool| status.shards.iter().filter(|&&state| wanted(state)).count();
            let line = |count: usize, list: &str| {
                format!("{count} of {shards}{}{}", if count > 0 { ": " } else { "" }, shortened(list))
            };
            lines.push((
                "shards finished",
                line(count(|state| state >= ShardState::Finished), &self.finished_shards),
            ));
            lines.push(("shards begun", line(count(|state| state == ShardState::Begun), &self.begun_shards)));
            lines.push((
                "shards missing",
                line(count(|state| state == ShardState::Missing), &self.missing_shards),
            ));
        }
        let lines: String = lines.iter().map(|(name, value)| format!("{name:<17}{value}\n")).collect();
        format!("n = {n}, {method} method, {units} units\n{lines}")
    }
}

/// Rounded down, so that 100% means all.
pub fn percent(share: f64) -> String {
    format!("{:.2}%", (1e4 * share).floor().min(if share < 1.0 { 9999.0 } else { 1e4 }) / 100.0)
}

pub fn shortened(list: &str) -> String {
    match list.get(..LONGEST_LIST).and_then(|start| start.rsplit_once(',')) {
        Some((start, _)) => format!("{start},..."),
        None => list.into(),
    }
}

/// None beyond the year 9999.
fn date(time: SystemTime) -> Option<String> {
    use std::fmt::Write;
    let mut text = String::new();
    write!(text, "{}", humantime::format_rfc3339_seconds(time)).ok().map(|()| text)
}

fn list(status: &Status, is_wanted: impl Fn(ShardState) -> bool) -> String {
    let indices: Vec<usize> =
        (0..status.shards.len()).filter(|&index| is_wanted(status.shards[index])).collect();
    let span = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    indices.chunk_by(|a, b| a + 1 == *b).map(span).collect::<Vec<_>>().join(",")
}
