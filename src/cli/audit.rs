//! `nqueens audit`.

use super::engine::Engine;
use super::output::print;
use super::values;
use anyhow::{Result, ensure};
use n_queens::{Audit, Journals};
use std::path::PathBuf;
use std::time::SystemTime;

const DEFAULT_SAMPLE: usize = 32;

/// Recompute recorded units by another route, and name any that differ
#[derive(clap::Args)]
#[command(after_help = "Examples:
  nqueens audit part-*.journal
  nqueens audit part-*.journal --sample 4 --seed 7 --scalar")]
pub struct Args {
    /// Journals of one count
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// How many units to draw, by cost; any number beyond those recorded takes all [default: 32, or with --unit 0]
    #[arg(long, value_name = "K", value_parser = values::number(1..=usize::MAX), allow_negative_numbers = true)]
    sample: Option<usize>,

    /// Draw the same sample as an earlier audit [default: a new seed, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Check this unit; may be repeated
    #[arg(long, value_name = "U")]
    unit: Vec<usize>,

    /// Use the plain search that shares no kernel code, and is many times slower
    #[arg(long, conflicts_with = "kernel")]
    scalar: bool,

    #[command(flatten)]
    engine: Engine,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let display = self.engine.display();
        let journals = Journals::read(&self.files, |notice| display.tell(&notice))?;
        let recorded = journals.units() - journals.missing().count();
        ensure!(recorded > 0, "the journals hold no record to audit");
        let seed = self
            .seed
            .unwrap_or_else(|| SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos().into());
        let sample = self.sample.unwrap_or(if self.unit.is_empty() { DEFAULT_SAMPLE } else { 0 });
        let report = self
            .engine
            .counter(&display)?
            .audit(&journals, &Audit { units: self.unit, sample, seed, scalar: self.scalar });
        display.finish();
        let differences = display.differences();
        ensure!(
            report.is_ok() || differences == 0,
            "the audit is not finished, but {differences} units differ (seed {seed})"
        );
        let report = report?;
        let kernels: Vec<String> = report.kernels.iter().map(ToString::to_string).collect();
        let route = match kernels.is_empty() {
            true => "the scalar route".into(),
            false => format!("the {} kernel", kernels.join(" and ")),
        };
        let scope = format!("{} of {recorded} recorded units by {route} (seed {seed})", report.checked);
        ensure!(report.differences.is_empty(), "audited {scope}: {} differ", report.differences.len());
        print(format!("audited {scope}: all agree\n"))
    }
}
