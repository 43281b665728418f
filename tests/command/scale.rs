//! `scale`. No test depends on how long anything takes.

use crate::Desk;

const SAVED: &str = include_str!("../samples/scaling-1.json");

#[test]
fn a_benchmark_saves_its_samples_and_draws_them() {
    let desk = Desk::new();
    let outcome = desk
        .run("scale 12 --threads 2..3,64 --runs 2 --warmup 0 --method split --output a.json --plot a.svg");
    assert!(outcome.ok().contains("efficiency") && outcome.err.contains("should take"), "{outcome:?}");
    let json: serde_json::Value = serde_json::from_str(&desk.read("a.json")).unwrap();
    assert!(
        json["schema"] == 1
            && json["method"] == "split"
            && json["machine"]["logical_cpus"] == n_queens::available_cpus()
    );
    let rows = json["measurements"].as_array().unwrap();
    assert_eq!(rows.iter().map(|row| &row["threads"]).collect::<Vec<_>>(), [1, 2, 3, 64]);
    assert!(rows.iter().all(|row| row["samples"].as_array().unwrap().len() == 2));
    assert!(roxmltree::Document::parse(&desk.read("a.svg")).is_ok());
    assert_eq!(desk.run("scale --compare a.json a.json --format csv").ok().lines().count(), 9);
}

#[test]
#[cfg(target_os = "linux")]
fn weak_and_pinned_runs_keep_within_the_affinity_mask() {
    let first_cpu = "$(taskset -cp $$ | grep -o ': [0-9]*' | cut -c3-)";
    let json = Desk::new()
        .shell(&format!("taskset -c {first_cpu} $0 scale 10 --weak --pin -t 2 -r 1 -f json"))
        .json();
    assert!(json["weak"] == true && json["pinned"] == true && json["machine"]["logical_cpus"] == 1);
    assert_eq!(json["summary"][1]["beyond"], "CPUs allowed");
}

#[test]
fn output_paths_are_checked_before_measuring() {
    let desk = Desk::new();
    desk.write("saved.json", SAVED);
    desk.run("scale 28 --output saved.json --plot no/such/folder.svg")
        .fails(1, "cannot write no/such/folder.svg");
    desk.run("scale 28 --output same --plot ./same").fails(2, "named twice");
    desk.run("scale --compare saved.json --plot saved.json").fails(2, "named twice");
    assert!(desk.read("saved.json") == SAVED && !desk.path("same").exists());
}

#[test]
#[cfg(unix)]
fn an_interrupt_keeps_what_was_measured() {
    use std::io::BufRead;
    use std::os::unix::process::ExitStatusExt;
    let desk = Desk::new();
    desk.write("a.json", SAVED);
    // Longer and longer waits, until one has seen a sample.
    for wait in (0..).map(|doublings| std::time::Duration::from_millis(50 << doublings)) {
        let mut child = desk.start("scale 15 --threads 1..64 --runs 10000 --warmup 0 --output a.json");
        std::io::BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        std::thread::sleep(wait);
        desk.signal(&child, "INT");
        assert_eq!(child.wait_with_output().unwrap().status.signal(), Some(2));
        if desk.path("a.interrupted-1.json").exists() {
            break;
        }
    }
    assert!(desk.run("scale --compare a.interrupted-1.json").ok().contains(", interrupted"));
    assert_eq!(desk.read("a.json"), SAVED);
}

/// Users' saved results must open in every later release. Never regenerate the sample.
#[test]
fn the_sample_result_gives_its_figures_and_warnings() {
    let desk = Desk::new();
    desk.write("saved.json", format!("\u{feff}{}", SAVED.replace('\n', "\r\n")));
    let outcome = desk.run("scale --compare saved.json");
    let rows: Vec<String> = outcome
        .ok()
        .lines()
        .skip(2)
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!(rows[1], "2 0.500 20.0% 2.00 ± 0.29 100.0% 0.0% 0.0% 3");
    assert_eq!(rows[2], "4 0.0625 - 16.00 400.0% -25.0% 50.0% 1 beyond the physical cores");
    for words in ["threads 2: the times spread", "threads 4: runs under 0.1 s", "threads 4: fewer than three"]
    {
        assert!(outcome.err.contains(words), "{outcome:?}");
    }
}

#[test]
fn users_text_stays_text() {
    let desk = Desk::new();
    desk.write("a.json", SAVED.replace("Made-up CPU", r#"=1+1,<script>&\"\u0007"#));
    let outcome = desk.run("scale --compare a.json a.json --format csv --plot a.svg");
    assert!(outcome.ok().contains(r#"a,"'=1+1,<script>&"" ","#), "{outcome:?}");
    let svg = desk.read("a.svg");
    let chart = roxmltree::Document::parse(&svg).unwrap();
    assert!(chart.descendants().any(|node| node.text().is_some_and(|text| text.contains("<script>&\""))));
}

#[test]
fn files_that_are_no_results_are_refused() {
    let desk = Desk::new();
    let cases = [
        ("threads,seconds".into(), "not a result"),
        (SAVED.replace("\"schema\": 1", "\"schema\": 2"), "schema is 2"),
        (SAVED.replace("\"threads\": 1", "\"threads\": 3"), "rise from 1"),
        (SAVED.replace("0.0625", "0"), "above zero"),
    ];
    for (text, words) in cases {
        desk.write("bad.json", text);
        desk.run("scale --compare bad.json").fails(1, words);
    }
}
