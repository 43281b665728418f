//! `nqueens status`.

use super::output::{self, Format, print};
use super::progress::Display;
use super::values;
use crate::words::{counted, duration, rounded};
use anyhow::{Result, ensure};
use humantime::format_rfc3339_seconds as date;
use n_queens::{Journals, ShardState, Status};
use std::path::PathBuf;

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
            let list = status.list_shards(|state| state < wanted);
            return print(if list.is_empty() { list } else { list + "\n" });
        }
        print(match self.format {
            Format::Text => text(&status),
            Format::Json => output::json(&status)?,
            Format::Csv => output::csv([status])?,
        })
    }
}

fn text(status: &Status) -> String {
    let Status { n, method, units, missing_units, .. } = status;
    let hours = |seconds: f64| rounded(seconds / 3600.0);
    let left = status.core_seconds_left.map_or(String::new(), |left| format!(", about {} left", hours(left)));
    let mut lines = vec![
        ("done", format!("{}, {}", percent(status.done), counted(units - missing_units, "unit"))),
        ("computed twice", percent(status.verified)),
        ("core-hours", format!("{} spent{left}", hours(status.core_seconds))),
    ];
    if let (Some(rate), Some(last), 1..) = (status.rate, status.last_record.map(date), missing_units) {
        lines.push(("recent rate", format!("1% in {}, up to {last}", duration(0.01 / rate))));
        let date = status.finish.map_or(String::new(), |finish| format!("{}, ", date(finish)));
        lines.push(("finish", format!("{date}in {} at that rate", duration((1.0 - status.done) / rate))));
    }
    if let disputed @ [first, ..] = &status.disputed_units[..] {
        let advice = "`nqueens audit --journal FILE` settles them";
        lines.push(("disputed units", format!("{}, from unit {first} on; {advice}", disputed.len())));
    }
    if let shards @ 2.. = status.shards.len() {
        let line = |is_wanted: fn(ShardState) -> bool| {
            let count = status.shards.iter().filter(|&&state| is_wanted(state)).count();
            format!(
                "{count} of {shards}{}{}",
                if count > 0 { ": " } else { "" },
                shortened(&status.list_shards(is_wanted))
            )
        };
        lines.push(("shards finished", line(|state| state >= ShardState::Finished)));
        lines.push(("shards begun", line(|state| state == ShardState::Begun)));
        lines.push(("shards missing", line(|state| state == ShardState::Missing)));
    }
    let lines: String = lines.iter().map(|(name, value)| format!("{name:<17}{value}\n")).collect();
    format!("n = {n}, {method} method, {}\n{lines}", counted(units, "unit"))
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
