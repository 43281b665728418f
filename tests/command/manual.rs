//! Help, completions and the manual page.

use crate::Desk;

const COMMANDS: [&str; 11] = [
    "count",
    "list",
    "solve",
    "check",
    "estimate",
    "status",
    "merge",
    "audit",
    "scale",
    "shell-completions",
    "man",
];

#[test]
fn every_help_has_an_example() {
    let desk = Desk::new();
    for command in COMMANDS.into_iter().chain([""]) {
        let help = desk.run(&format!("{command} --help"));
        assert!(
            help.ok()
                .split_once("Example")
                .is_some_and(|(_, examples)| examples.contains(&format!("nqueens {command}")))
        );
    }
}

#[test]
fn completions_and_the_manual_page_cover_every_command() {
    let desk = Desk::new();
    let page = desk.run("man").ok().replace("\\-", "-");
    assert!(page.contains(".TH nqueens 1") && page.contains("--white-rows"));
    for shell in ["bash", "zsh", "fish"] {
        let script = desk.run(&format!("shell-completions {shell}"));
        assert!(
            COMMANDS
                .iter()
                .all(|command| script.ok().contains(command) && page.contains(&format!("nqueens {command}")))
        );
    }
}
