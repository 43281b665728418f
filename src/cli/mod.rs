//! The command line: a file for each subcommand, and what they share: options, signals, limits, printing and saving.

/// Writes a line to standard error. A closed log is no reason to stop a count.
macro_rules! note {
    ($($message:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), "nqueens: {}", format_args!($($message)*));
    }};
}

#[cfg(unix)]
mod allocator;
mod allowance;
mod audit;
mod board;
mod check;
mod count;
mod engine;
mod estimate;
mod exit;
mod list;
mod manual;
mod merge;
mod output;
mod picture;
mod progress;
mod saving;
mod scale;
mod scale_table;
mod signals;
mod solve;
mod status;
mod totals;
mod values;

use clap::{Parser, Subcommand};
use std::ffi::OsString;
use std::process::ExitCode;

/// Count, list and check solutions of the N-Queens problem, exactly
#[derive(Parser)]
#[command(name = "nqueens", version, arg_required_else_help = true, max_term_width = 110)]
#[command(override_usage = "nqueens <N> [OPTIONS]\n       nqueens <COMMAND> [OPTIONS]")]
#[command(
    after_help = "Examples:\n  nqueens 16          short for `nqueens count 16`\n  nqueens list 8 --limit 1"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Count(count::Args),
    List(list::Args),
    Solve(solve::Args),
    Check(check::Args),
    Estimate(estimate::Args),
    Status(status::Args),
    Merge(merge::Args),
    Audit(audit::Args),
    Scale(scale::Args),
    ShellCompletions(manual::Completions),
    Man(manual::Man),
}

pub fn main() -> ExitCode {
    signals::survive_file_size_limit();
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let is_command = |word: &str| {
        Command::has_subcommand(word) || ["help", "-h", "--help", "-V", "--version"].contains(&word)
    };
    if words.get(1).is_some_and(|word| !word.to_str().is_some_and(is_command)) {
        words.insert(1, "count".into());
    }
    exit::status(match Cli::parse_from(words).command {
        Command::Count(args) => args.run(),
        Command::List(args) => args.run(),
        Command::Solve(args) => args.run(),
        Command::Check(args) => args.run(),
        Command::Estimate(args) => args.run(),
        Command::Status(args) => args.run(),
        Command::Merge(args) => args.run(),
        Command::Audit(args) => args.run(),
        Command::Scale(args) => args.run(),
        Command::ShellCompletions(args) => args.run(),
        Command::Man(args) => args.run(),
    })
}
