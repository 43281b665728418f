//! `list`, `solve`, `check`, and boards from files.

use crate::Desk;

const GRID: &str = "Q.......\n........\n........\n........\n........\n........\n........\n...x....\n";

#[test]
fn a_grid_constrains_count_list_and_solve() {
    let desk = Desk::new();
    desk.write("grid", GRID);
    desk.write(
        "utf-16",
        format!("\u{feff}{GRID}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_eq!(desk.run("count --board grid").ok(), "3\n");
    assert_eq!(desk.run("count 8 --board utf-16").ok(), "3\n");
    let listed = desk.run_with("list --board - --format columns", GRID);
    assert_eq!(listed.ok(), "0 5 7 2 6 3 1 4\n0 6 3 5 7 1 4 2\n0 6 4 7 1 3 5 2\n");
    assert_eq!(desk.run("solve --board grid --place 1,5 --format columns").ok(), "0 5 7 2 6 3 1 4\n");
    assert_eq!(desk.run("estimate --board grid --place 1,5 --format json").json()["n"], 8);
    assert_eq!(desk.run("count 64 --place 0,0 --place 9,9").ok(), "0\n");
    desk.run("count 9 --board grid").fails(2, "8 by 8");
    desk.run("count --board missing").fails(1, "missing");
    desk.run_with("count --board -", "..\n.k\n").fails(2, "standard input: line 2, column 2");
    desk.run_with("count --board -", "\n".repeat(2 << 20)).fails(2, "too large");
    desk.run_with("count --board -", (".".repeat(33) + "\n").repeat(33)).fails(2, "0 to 32");
}

#[test]
fn given_queens_that_attack_each_other_count_zero() {
    let outcome = Desk::new().run("count 8 --place 0,0 --place 3,3");
    assert!(outcome.ok() == "0\n" && outcome.err.contains("(0,0) and (3,3)"), "{outcome:?}");
}

#[test]
fn check_reads_whatever_list_and_solve_write() {
    let desk = Desk::new();
    for format in ["board", "columns", "json"] {
        let check = |line: &str| {
            desk.run_with("check -", desk.run(&format!("{line} --format {format}")).ok()).ok().to_owned()
        };
        assert_eq!(check("list 8"), "92 valid solutions\n");
        assert_eq!(
            [check("solve 1"), check("solve 300"), check("solve 64 --place 9,9")],
            ["1 valid solution\n"; 3]
        );
    }
    assert_eq!(desk.run_with("check -", "[]\n").ok(), "0 valid solutions\n");
    assert_eq!(
        desk.run_with("check -", "1 3 0 2\n3 1 4 2\na2 b4 c1 d3").ok(),
        "3 valid solutions, 2 of them distinct\n"
    );
    desk.run_with("check -", "").fails(2, "no board");
    desk.run_with("check -", "1 3 0 4 2\n").fails(1, "(0,1) and (3,4)");
}

#[test]
fn solve_picks_its_layout_and_admits_defeat() {
    let desk = Desk::new();
    assert_eq!([64, 65].map(|n| desk.run(&format!("solve {n}")).ok().lines().count()), [64, 1]);
    ["solve 2", "solve 3", "solve 4 --place 0,0"]
        .into_iter()
        .for_each(|line| desk.run(line).fails(1, "no solution"));
    let svg = desk.run("solve 8 --place 0,0 --format svg");
    let picture = roxmltree::Document::parse(svg.ok()).unwrap();
    assert_eq!(picture.descendants().filter(|node| node.has_tag_name("use")).count(), 8);
}

#[test]
#[cfg(unix)]
fn a_list_ends_quietly_when_its_pipe_closes() {
    for threads in [1, 3] {
        let outcome =
            Desk::new().shell(&format!("$0 list 20 --format columns --threads {threads} | head -n 1"));
        assert!(outcome.ok().starts_with("0 2 4 1 3 ") && outcome.err.is_empty(), "{outcome:?}");
    }
}
