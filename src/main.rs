//! The `nqueens` command.

mod cgroup;
mod cli;
mod scaling;
mod words;

fn main() -> std::process::ExitCode {
    cli::main()
}
