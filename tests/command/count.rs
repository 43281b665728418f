//! `count` and `estimate`.

use crate::Desk;
use n_queens::Kernel;

#[test]
fn one_size_prints_the_number_alone() {
    let desk = Desk::new();
    for (line, out) in
        [("8", "92\n"), ("count 0", "1\n"), ("-t 3 10 -m swap", "724\n"), ("13 --white-rows 0x191E", "130\n")]
    {
        let outcome = desk.run(line);
        assert_eq!((outcome.ok(), outcome.err.as_str()), (out, ""));
    }
    assert_eq!(std::fs::read_dir(&desk.0).unwrap().count(), 0, "a short count leaves no file");
}

#[test]
fn a_range_includes_both_ends_in_every_format() {
    let desk = Desk::new();
    let table = desk.run("count 7..9");
    let cells: Vec<Vec<&str>> =
        table.ok().lines().map(|line| line.split_whitespace().take(2).collect()).collect();
    assert_eq!(cells, [["n", "count"], ["7", "40"], ["8", "92"], ["9", "352"]]);

    let csv = desk.run("4..5 --format csv --method split --kernel portable --threads 3");
    let rows: Vec<&str> = csv.ok().lines().map(|line| line.rsplit_once(',').unwrap().0).collect();
    assert_eq!(rows, ["n,count,method,kernel,threads", "4,2,split,portable,3", "5,10,split,portable,3"]);

    let json = desk.run("8..9 --format json").json();
    assert!(
        json[1]["n"] == 9 && json[1]["count"] == "352" && json[1]["seconds"].is_f64() && json[2].is_null()
    );
    assert_eq!(desk.run("8 --format json").json()["threads"], num_cpus::get());
}

#[test]
fn unique_and_by_column_counts() {
    let desk = Desk::new();
    assert_eq!(desk.run("8 --unique").ok(), "12\n");
    let json = desk.run("12 --unique --format json").json();
    assert_eq!(
        ["count", "total", "half_turn", "quarter_turn"].map(|key| &json[key]),
        ["1787", "14200", "80", "8"]
    );
    assert_eq!(
        desk.run("4 --by-column").ok(),
        "column  count\n     0      0\n     1      1\n     2      1\n     3      0\n"
    );
    let json = desk.run("5 --by-column --place 1,0 --format json").json();
    assert_eq!(
        (&json["count"], &json["by_column"]),
        (&"2".into(), &serde_json::json!(["0", "0", "1", "1", "0"]))
    );
}

#[test]
fn bad_arguments_exit_2_and_say_what_is_allowed() {
    let desk = Desk::new();
    let cases = [
        ("-1", "0 to 32"),
        ("count -1", "0 to 32"),
        ("2.5", "0 to 32"),
        ("abc", "0 to 32"),
        ("33", "0 to 32"),
        ("30..33", "0 to 32"),
        ("10..8", "8..10"),
        ("8 --threads 0", "1 to 4096"),
        ("8 --threads -2", "1 to 4096"),
        ("8 --method magic", "bitboard"),
        ("8 --white-rows xyz", "hexadecimal"),
        ("8 --white-rows 100", "0 to ff"),
        ("8 --place 8,0", "less than 8"),
        ("8 --place -1,0", "ROW,COL"),
        ("8 --place 0,0 --unique", "empty board"),
        ("8 --shard 0/2", "--journal"),
        ("8 --shard 0/2 --no-journal", "--no-journal"),
        ("8 --shard 2/2 --journal j", "0 to K-1"),
        ("4..6 --journal j", "single N"),
        ("count", "board size"),
        ("list 65", "0 to 64"),
        ("list 8 --unique --place 0,0", "empty board"),
        ("solve 10000001", "0 to 10000000"),
        ("solve 65 --place 0,0", "0 to 64"),
        ("estimate 33", "0 to 32"),
        ("scale --threads 0..2", "1 to 4096"),
    ];
    cases.into_iter().for_each(|(line, words)| desk.run(line).fails(2, words));
    let missing = [Kernel::Avx2, Kernel::Neon]
        .into_iter()
        .find(|kernel| !Kernel::available().contains(kernel))
        .unwrap();
    desk.run(&format!("8 --kernel {missing}")).fails(2, "it has: ");
}

#[test]
#[cfg(target_os = "linux")]
fn threads_or_memory_that_cannot_be_had_are_errors() {
    let desk = Desk::new();
    desk.shell("ulimit -v 100000; $0 16 --threads 64").fails(1, "cannot start 64 threads");
    desk.shell("ulimit -v 200000; $0 32 --white-rows 33333333 --threads 1").fails(1, "out of memory");
    desk.shell("$0 8 > /dev/full").fails(1, "No space left");
}

#[test]
fn an_estimate_reports_time_and_memory() {
    let desk = Desk::new();
    let json = desk.run("estimate 23 --seconds 1 --format json").json();
    for key in ["core_hours", "wall_seconds", "relative_error", "memory_bytes", "samples"] {
        assert!(json[key].as_f64().unwrap() > 0.0, "{key} in {json}");
    }
    assert!(desk.run("estimate 8").ok().contains("measured by running the whole count"));
}

#[test]
fn the_ring_takes_only_empty_boards_of_even_size() {
    let desk = Desk::new();
    assert_eq!(desk.run("12 --method ring --unique").ok(), "1787\n");
    desk.run("13 --method ring").fails(2, "n = 13 is odd");
    desk.run("estimate 25 --method ring").fails(2, "n = 25 is odd");
    for constraint in ["--place 0,3", "--white-rows 3c3", "--by-column"] {
        desk.run(&format!("12 --method ring {constraint}")).fails(2, "empty board");
    }
    let range = desk.run("8..10 --method ring --format json");
    assert_eq!([0, 1, 2].map(|place| range.json()[place]["method"] == "ring"), [true, false, true]);
    assert!(range.err.contains("even sizes"), "{range:?}");
    assert_eq!(desk.run("estimate 24 --seconds 1 --format json").json()["method"], "ring");
    assert_eq!(desk.run("scale 12 --method ring --runs 1 --format json").json()["method"], "ring");
}
