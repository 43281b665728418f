//! `nqueens merge`.

use super::exit::Failure;
use super::output::{self, Format, print, shell_word};
use super::progress::Display;
use super::saving::Output;
use super::status::{percent, shortened};
use crate::words::rounded;
use anyhow::Result;
use n_queens::{Journals, Method, ShardState, Standing, Status};
use std::path::PathBuf;

const MOST_UNITS_NAMED: usize = 8;

/// Add up the journals of a count's shards
#[derive(clap::Args)]
#[command(after_help = "Examples:
  nqueens merge part-*.journal
  nqueens merge part-*.journal --output all.journal
  nqueens merge q22 --report q22.json")]
pub struct Args {
    /// Journals of one count, or folders of them
    #[arg(value_name = "PATH", required = true)]
    files: Vec<PathBuf>,

    /// Also write all the records to this new file, which `nqueens count` can resume
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Also write the total and its evidence to this JSON file, for publication
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,

    /// How to print the result
    #[arg(short, long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(serde::Serialize)]
struct Merged {
    n: usize,
    count: String,
    method: Method,
    standing: Standing,
    units: usize,
    core_seconds: f64,
}

fn is_report(saved: &str) -> bool {
    let json: serde_json::Value = serde_json::from_str(saved).unwrap_or_default();
    json["digest"].is_string() && json["total"].is_string()
}

impl Args {
    pub fn run(self) -> Result<()> {
        let display = Display::new(true);
        let file = self.report.as_ref().map(|path| Output {
            path,
            kind: "report of `nqueens merge`",
            is_of_kind: is_report,
        });
        file.as_ref().map(Output::check).transpose()?;
        let journals = Journals::read(&self.files, |notice| display.tell(&notice))?;
        let total = journals.total()?;
        let report = if file.is_some() { journals.report()? } else { None };
        self.output.as_ref().map_or(Ok(()), |path| journals.write(path))?;
        let Some((total, standing)) = total else {
            let status = journals.status(None)?;
            let message = self.what_is_missing(&journals, &status);
            match self.format {
                Format::Text => {}
                Format::Json => print(output::json(&status)?)?,
                Format::Csv => print(output::csv([status])?)?,
            }
            return Err(Failure::Incomplete(message).into());
        };
        if let Some((file, report)) = file.zip(report) {
            file.save(&output::json(&report)?, true)?;
        }
        let n = journals.board().size();
        output::note_doubt(n, standing, &self.files);
        let merged = Merged {
            n,
            count: total.to_string(),
            method: journals.method(),
            standing,
            units: journals.units(),
            core_seconds: (journals.core_seconds() * 1e3).round() / 1e3,
        };
        print(match self.format {
            Format::Text => merged.count + "\n",
            Format::Json => output::json(&merged)?,
            Format::Csv => output::csv([merged])?,
        })
    }

    fn what_is_missing(&self, journals: &Journals, status: &Status) -> String {
        let units = journals.units();
        let missing = status.missing_units;
        let named: Vec<String> =
            journals.missing().take(MOST_UNITS_NAMED).map(|unit| unit.to_string()).collect();
        let shards = match status.shards.len() {
            0 | 1 => String::new(),
            shards => format!(
                "of the {shards} shards, these are unfinished: {}\n",
                shortened(&status.list_shards(|state| state < ShardState::Finished))
            ),
        };
        let finish = match &self.output {
            Some(path) => format!("nqueens count --journal {}", shell_word(path)),
            None => {
                "add --output all.journal to this command, then: nqueens count --journal all.journal".into()
            }
        };
        format!(
            "incomplete: {} of {units} units are done, which is {} of the work and took {} core-hours\n\
             {missing} units are missing: {}{}\n\
             {shards}to finish, run the unfinished shards again with their own journals, or {finish}",
            units - missing,
            percent(status.done),
            rounded(status.core_seconds / 3600.0),
            named.join(", "),
            if missing > named.len() { ", ..." } else { "" },
        )
    }
}
