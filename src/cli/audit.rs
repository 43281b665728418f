//! `nqueens audit`.

use super::engine::Engine;
use super::output::{self, print};
use super::values;
use anyhow::{Result, ensure};
use n_queens::{Audit, AuditReport, Counter, Journals, Notice, Shard};
use std::path::PathBuf;
use std::time::{Instant, SystemTime};

const DEFAULT_SAMPLE: usize = 32;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// Recompute recorded units by another route, and name any that differ
#[derive(clap::Args)]
#[command(after_help = "Examples:
  nqueens audit part-*.journal
  nqueens audit part-*.journal --sample 4 --seed 7 --scalar
  nqueens audit q22 --shard 0/50 --journal q22/audit-0.journal")]
pub struct Args {
    /// Journals of one count, or folders of them
    #[arg(value_name = "PATH", required = true)]
    files: Vec<PathBuf>,

    /// How many units to draw, by cost; any number beyond those recorded takes all [default: 32, or with --unit 0]
    #[arg(long, value_name = "K", value_parser = values::number(1..=usize::MAX), allow_negative_numbers = true)]
    sample: Option<usize>,

    /// Draw the same sample as an earlier audit [default: a new seed, which is printed, or with --journal 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Check this unit; may be repeated
    #[arg(long, value_name = "U")]
    unit: Vec<usize>,

    /// Use the plain search that shares no code with the fast one, and is many times slower
    #[arg(long, conflicts_with = "kernel")]
    scalar: bool,

    /// Check every recorded unit
    #[arg(long, conflicts_with_all = ["sample", "seed"])]
    all: bool,

    /// Check only share I (from 0) of K, and all of that unless --sample says otherwise
    #[arg(long, value_name = "I/K", allow_hyphen_values = true)]
    shard: Option<Shard>,

    /// Append the recomputed sums to this file, and skip the units that two routes already agree on
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,

    /// Start no work that will not be finished within this time, such as 4h; exit 3 if some is left
    #[arg(long, value_name = "TIME", value_parser = values::deadline)]
    time_limit: Option<Instant>,

    /// How to print the result
    #[arg(short, long, value_enum, default_value = "text")]
    format: Format,

    #[command(flatten)]
    engine: Engine,
}

#[derive(Default, serde::Serialize)]
struct Findings {
    finished: bool,
    recorded: usize,
    seed: u64,
    #[serde(flatten)]
    report: AuditReport,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let display = self.engine.display();
        let own = self.journal.iter().filter(|path| path.is_file());
        let paths: Vec<&PathBuf> = self.files.iter().chain(own).collect();
        let journals = Journals::read_disputed(&paths, |notice| display.tell(&notice))?;
        let audit = self.audit();
        let recorded = journals.units() - journals.missing().count();
        ensure!(recorded > 0, "the journals hold no record to audit");
        let mut findings = Findings { recorded, seed: audit.seed, ..Findings::default() };
        let counter = self.engine.counter(&display, journals.board().size())?.on_notice(|notice| {
            display.tell(&notice);
            findings.note(notice);
        });
        let counter = self.journal.iter().fold(counter, Counter::journal);
        let mut counter = self.time_limit.into_iter().fold(counter, Counter::deadline);
        let outcome = match self.shard {
            Some(shard) => counter.audit_shard(&journals, &audit, shard),
            None => counter.audit(&journals, &audit),
        };
        drop(counter);
        display.finish();
        if let Ok(report) = &outcome {
            findings.finished = true;
            findings.report = report.clone();
        }
        if matches!(self.format, Format::Json) {
            print(output::json(&findings)?)?;
        }
        let Findings { seed, report: AuditReport { checked, kernels, differences, .. }, .. } = findings;
        let differing = differences.len();
        ensure!(
            outcome.is_ok() || differing == 0,
            "the audit is not finished, but {differing} records differ (seed {seed})"
        );
        outcome?;
        let route = match kernels.is_empty() {
            true => "the scalar route".into(),
            false => format!(
                "the {} kernel",
                Vec::from_iter(kernels.iter().map(ToString::to_string)).join(" and ")
            ),
        };
        let scope = format!("{checked} of {recorded} recorded units by {route} (seed {seed})");
        ensure!(differing == 0, "audited {scope}: {differing} differ");
        match self.format {
            Format::Text if checked == 0 => print("nothing is left to audit among the units chosen\n"),
            Format::Text => print(format!("audited {scope}: all agree\n")),
            Format::Json => Ok(()),
        }
    }

    fn audit(&self) -> Audit {
        // An audit that is resumed must draw the same sample.
        let new_seed = || {
            if self.journal.is_some() {
                0
            } else {
                SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos()
            }
        };
        let default_sample = match (self.all || self.shard.is_some(), self.unit.is_empty()) {
            (true, _) => usize::MAX,
            (false, true) => DEFAULT_SAMPLE,
            (false, false) => 0,
        };
        Audit {
            units: self.unit.clone(),
            sample: self.sample.unwrap_or(default_sample),
            seed: self.seed.unwrap_or_else(|| new_seed().into()),
            scalar: self.scalar,
        }
    }
}

impl Findings {
    fn note(&mut self, notice: Notice) {
        match notice {
            Notice::Differs(difference) => self.report.differences.push(difference),
            Notice::AuditStopped { checked, .. } => self.report.checked = checked,
            _ => {}
        }
    }
}
