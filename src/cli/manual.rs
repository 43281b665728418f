//! `nqueens shell-completions` and `nqueens man`.

use super::Cli;
use super::output::print;
use anyhow::Result;
use clap::CommandFactory;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nqueens shell-completions bash > nqueens.bash")]
pub struct Completions {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        let mut script = vec![];
        clap_complete::generate(self.shell, &mut Cli::command(), "nqueens", &mut script);
        print(script)
    }
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nqueens man > nqueens.1")]
pub struct Man;

impl Man {
    /// One page, on which each command's help follows the general one.
    pub fn run(self) -> Result<()> {
        let mut cli = Cli::command().disable_help_subcommand(true);
        let mut page = vec![];
        cli.build();
        let man = clap_mangen::Man::new(cli.clone());
        man.render_title(&mut page)?;
        man.render_name_section(&mut page)?;
        man.render_synopsis_section(&mut page)?;
        man.render_options_section(&mut page)?;
        for command in cli.get_subcommands_mut() {
            let mut section = clap_mangen::roff::Roff::new();
            section
                .control("SH", [format!("NQUEENS {}", command.get_name().to_uppercase()).as_str()])
                .control("nf", []);
            for line in command.clone().term_width(72).render_help().to_string().lines() {
                section.text([clap_mangen::roff::roman(line)]);
            }
            page.extend(section.control("fi", []).to_roff().bytes());
        }
        print(page)
    }
}
