//! The `nqueens` command.

mod cli;
mod scaling;

fn main() -> std::process::ExitCode {
    cli::main()
}
