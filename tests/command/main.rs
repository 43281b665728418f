//! The `nqueens` command, run as users run it.

#![cfg(feature = "cli")]

mod boards;
#[cfg(unix)]
mod campaign;
mod count;
#[cfg(unix)]
mod long_runs;
mod manual;
#[cfg(unix)]
mod safety;
mod scale;

use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_nqueens");

/// A folder to work in, which is also the home and the state folder.
struct Desk(TempDir);

#[derive(Debug)]
struct Outcome {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    #[cfg(unix)]
    fn files(&self) -> Vec<String> {
        self.0
            .path()
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect()
    }

    fn command<'a>(&self, program: &str, words: impl IntoIterator<Item = &'a str>) -> Command {
        let mut command = Command::new(program);
        command
            .args(words)
            .current_dir(&self.0)
            .env("HOME", self.0.path())
            .env("XDG_STATE_HOME", self.0.path());
        command
    }

    fn nqueens(&self, line: &str) -> Command {
        self.command(PROGRAM, line.split_whitespace())
    }

    fn run(&self, line: &str) -> Outcome {
        self.run_with(line, "")
    }

    fn run_with(&self, line: &str, input: impl Into<Vec<u8>>) -> Outcome {
        Outcome::of(self.nqueens(line), input)
    }

    /// Runs a shell script in which `$0` is the program.
    #[cfg(unix)]
    fn shell(&self, script: &str) -> Outcome {
        Outcome::of(self.command("bash", ["-o", "pipefail", "-c", script, PROGRAM]), "")
    }
}

impl Outcome {
    fn of(command: Command, input: impl Into<Vec<u8>>) -> Self {
        let output = assert_cmd::Command::from_std(command).write_stdin(input).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), out, err }
    }

    /// The output of a run that must have succeeded.
    #[track_caller]
    fn ok(&self) -> &str {
        assert_eq!(self.status, Some(0), "{self:?}");
        &self.out
    }

    #[track_caller]
    fn json(&self) -> serde_json::Value {
        serde_json::from_str(self.ok()).unwrap()
    }

    #[track_caller]
    fn fails(&self, status: i32, words: &str) {
        assert!(self.status == Some(status) && self.out.is_empty() && self.err.contains(words), "{self:?}");
    }
}
