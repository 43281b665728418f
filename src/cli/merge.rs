//! `nqueens merge`.

use super::exit::Failure;
use super::output::{self, Format, print, rounded, shell_word};
use super::progress::Display;
use anyhow::Result;
use n_queens::Journals;
use std::path::PathBuf;

const MOST_UNITS_NAMED: usize = 8;

/// Add up the journals of a count's shards
#[derive(clap::Args)]
#[command(after_help = "Examples:
  nqueens merge part-*.journal
  nqueens merge part-*.journal --output all.journal")]
pub struct Args {
    /// Journals of one count
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Also write all the records to this new file, which `nqueens count` can resume
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// How to print the result
    #[arg(short, long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(serde::Serialize)]
struct Merged {
    n: usize,
    count: String,
    method: String,
    standing: &'static str,
    units: usize,
    core_seconds: f64,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let display = Display::new(true);
        let journals = Journals::read(&self.files, |notice| display.tell(&notice))?;
        let total = journals.total()?;
        self.output.as_ref().map_or(Ok(()), |path| journals.write(path))?;
        let Some((total, standing)) = total else {
            return Err(Failure::Incomplete(self.what_is_missing(&journals)).into());
        };
        let n = journals.board().size();
        let merged = Merged {
            n,
            count: total.to_string(),
            method: journals.method().to_string(),
            standing: output::judge(n, standing, &self.files),
            units: journals.units(),
            core_seconds: (journals.core_seconds() * 1e3).round() / 1e3,
        };
        print(match self.format {
            Format::Text => merged.count + "\n",
            Format::Json => output::json(&merged)?,
            Format::Csv => output::csv([merged])?,
        })
    }

    fn what_is_missing(&self, journals: &Journals) -> String {
        let (units, missing) = (journals.units(), journals.missing().count());
        let named: Vec<String> =
            journals.missing().take(MOST_UNITS_NAMED).map(|unit| unit.to_string()).collect();
        let finish = match &self.output {
            Some(path) => format!("nqueens count --journal {}", shell_word(path)),
            None => {
                "add --output all.journal to this command, then: nqueens count --journal all.journal".into()
            }
        };
        format!(
            "incomplete: {} of {units} units are done, which is {:.2}% of the work and took {} core-hours\n\
             {missing} units are missing: {}{}\n\
             to finish, run the unfinished shards again with their own journals, or {finish}",
            units - missing,
            (1e4 * journals.fraction_done()).floor() / 100.0,
            rounded(journals.core_seconds() / 3600.0),
            named.join(", "),
            if missing > named.len() { ", ..." } else { "" },
        )
    }
}
