//! `scale`. No test depends on how long anything takes.

use crate::Desk;
use serde_json::{Value, json};

const SAVED: &str = include_str!("../samples/scaling-1.json");
#[cfg(target_os = "linux")]
const FIRST_CPU: &str = "$(taskset -cp $$ | grep -o ': [0-9]*' | cut -c3-)";

#[test]
fn a_benchmark_saves_its_samples_and_draws_them() {
    let desk = Desk::new();
    let outcome = desk
        .run("scale 12 --threads 2..3,64 --runs 2 --warmup 0 --method split --output a.json --plot a.svg");
    assert!(outcome.ok().contains("efficiency") && outcome.err.contains("should take"), "{outcome:?}");
    let json: Value = serde_json::from_str(&desk.read("a.json")).unwrap();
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
    let json = Desk::new()
        .shell(&format!("taskset -c {FIRST_CPU} $0 scale 10 --weak --pin -t 2 -r 1 -f json"))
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
    desk.run("scale 28 --plot x.png").fails(2, "only SVG");
    desk.run("scale 20 --score").fails(2, "cannot be used with");
    desk.run("scale --score --threads 2,4").fails(2, "a single number");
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
        ("[]".into(), "not a result"),
    ];
    for (text, words) in cases {
        desk.write("bad.json", text);
        desk.run("scale --compare bad.json").fails(1, words);
    }
}

/// The sample's machine, slower by this factor.
fn slowed(factor: f64) -> Value {
    let mut json: Value = serde_json::from_str(SAVED).unwrap();
    for measurement in json["measurements"].as_array_mut().unwrap() {
        for sample in measurement["samples"].as_array_mut().unwrap() {
            sample["seconds"] = (factor * sample["seconds"].as_f64().unwrap()).into();
        }
    }
    json
}

fn words(text: &str) -> Vec<String> {
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn a_comparison_ranks_by_speed_and_reads_itself_back() {
    let desk = Desk::new();
    desk.write("slow.json", slowed(4.0).to_string());
    desk.write("fast.json", SAVED);
    let outcome = desk.run("scale --compare slow.json fast.json --output both.json --plot both.svg");
    let table = outcome.ok();
    // Q(18) is 666 million, and the fast machine counts it in 1 s on one thread and in 1/16 s on four.
    let ranking = ["1 fast 666 10657 4 threads 100.0%", "2 slow 167 2664 4 threads 25.0%"];
    assert!(words(table).windows(2).any(|rows| rows == ranking) && !table.contains("comparable"), "{table}");
    assert!(desk.read("both.svg").contains("Speed, million solutions a second"));
    assert_eq!(desk.run("scale --compare both.json").ok(), table);
    let json = desk.run("scale --compare both.json --format json").json();
    assert!(json[0]["name"] == "slow" && json[0]["rank"] == 2 && json[1]["rank"] == 1);
}

#[test]
fn results_of_other_work_are_not_ranked_together() {
    let desk = Desk::new();
    desk.write("a.json", SAVED);
    let changes = [
        ("n", json!(17), "n (17, 18)"),
        ("method", json!("ring"), "method (ring, split)"),
        ("program", json!("0.3.0"), "program version (0.1.0, 0.3.0)"),
        ("weak", json!(true), "kind of run (one shared count, weak)"),
    ];
    for (key, value, difference) in changes {
        let mut other = slowed(2.0);
        other[key] = value;
        desk.write("b.json", other.to_string());
        let caveat = format!("not comparable: they differ in {difference}.");
        assert!(desk.run("scale --compare a.json b.json --plot c.svg").ok().contains(&caveat));
        assert!(desk.read("c.svg").contains(&caveat));
        let outcome = desk.run("scale --compare a.json b.json --format json");
        assert!(outcome.err.contains(&caveat) && outcome.json()[0]["rank"].is_null(), "{outcome:?}");
    }
}

#[test]
#[cfg(unix)]
fn markdown_has_tables_and_keeps_users_text_as_text() {
    let desk = Desk::new();
    desk.write("1. a|*b*.json", SAVED.replace("Made-up CPU", "<img> [x](http://y) `z`"));
    desk.write("c.json", SAVED);
    let words = ["scale", "--compare", "1. a|*b*.json", "c.json", "--output", "review.md"];
    crate::Outcome::of(desk.command(crate::PROGRAM, words), "").ok();
    let markdown = desk.read("review.md");
    assert!(
        markdown.starts_with(r"- 1\. a\|\*b\*: n = 18")
            && markdown.contains(r"\<img\> \[x\](http\://y) \`z\`")
    );
    assert!(markdown.contains("\n\n| result | threads | median s |") && markdown.contains("|\n|--:|--:|"));
    assert!(markdown.contains(r"| 1 | 1\. a\|\*b\* | 666 |"), "{markdown}");
}

#[test]
fn every_output_may_be_replaced_by_the_next() {
    let desk = Desk::new();
    let mut score = slowed(1.0);
    score["workload"] = json!({ "name": "split-18/2", "share": 0.5 });
    desk.write("a.json", score.to_string());
    desk.run("scale 8 --runs 1 --output b.json").ok();
    for results in ["a.json", "a.json b.json", "b.json", "a.json"] {
        for file in ["out.txt", "out.md", "out.csv", "out.json"] {
            desk.run(&format!("scale --compare {results} --output {file} --plot out.svg")).ok();
        }
    }
    desk.write("out.md", desk.read("out.md") + "\nMy own words.\n");
    desk.run("scale --compare a.json --output out.md").fails(2, "left as it is");
}

#[test]
fn a_saved_score_predicts_the_whole_count() {
    let desk = Desk::new();
    let mut score = slowed(1.0);
    score["workload"] = json!({ "name": "split-18/100", "share": 0.01 });
    score["weak"] = true.into();
    score["measurements"].as_array_mut().unwrap().pop();
    score["machine"]["physical_cores"] = 1.into();
    desk.write("a.json", score.to_string());
    let text = words(desk.run("scale --compare a.json").ok());
    assert!(text[0].contains("1 core, 4 CPUs"), "{text:?}");
    for line in
        ["one-thread score 6.66 n = 18 in 100 s", "all-thread score 26.6 n = 18 in 25.0 s", "ratio 4.00"]
    {
        assert!(text.iter().any(|row| row.starts_with(line)), "{text:?}");
    }
}

#[test]
#[ignore = "slow: scripts/slow-tests.sh runs it"]
fn a_score_names_its_workload_and_program() {
    let json = Desk::new().run("scale --score --method bitboard --threads 2 --format json").json();
    let score = &json["score"];
    assert!(score["workload"] == "bitboard-19/29" && score["program"] == env!("CARGO_PKG_VERSION"));
    let [single, multi, ratio] = ["single", "multi", "ratio"].map(|key| score[key].as_f64().unwrap());
    assert!(single > 0.0 && (multi / single / ratio - 1.0).abs() < 1e-9 && score["threads"] == 2);
}

/// However fast the machine is, four busy loops leave a count about a fifth of its CPU.
#[test]
#[cfg(target_os = "linux")]
fn a_competing_process_is_noticed() {
    let outcome = Desk::new().shell(&format!(
        "trap 'kill $(jobs -p)' EXIT; cpu={FIRST_CPU}
        for _ in 1 2 3 4; do taskset -c $cpu sh -c 'while :; do :; done' >&- 2>&- & done
        taskset -c $cpu $0 scale 16 --runs 3 --output a.json && cat a.json >&2"
    ));
    assert!(outcome.ok().lines().last().unwrap().ends_with("contended"), "{outcome:?}");
    for words in ["threads 1: the machine was contended", "\"cpu_seconds\": 0.", "\"contended\": true"] {
        assert!(outcome.err.contains(words), "{outcome:?}");
    }
}

#[test]
#[cfg(unix)]
fn standard_output_may_be_named_and_gets_the_result_alone() {
    let desk = Desk::new();
    desk.write("a.json", SAVED);
    for script in [
        "$0 scale --compare a.json -f json -o /dev/stdout | cat",
        "$0 scale --compare a.json -f json -o /dev/stdout >b; cat b",
    ] {
        assert_eq!(desk.shell(script).json()[0]["n"], 18);
    }
}
