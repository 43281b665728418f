//! Nothing is destroyed or lost, and limits end in a message.

use crate::Desk;
use std::os::unix::process::ExitStatusExt;

#[test]
fn scale_replaces_only_its_own_kind_of_file() {
    let desk = Desk::new();
    desk.run("10 --journal v.journal").ok();
    desk.write("notes.json", "{\"schema\": 1}");
    desk.write("logo.svg", "<svg width=\"1\"></svg>");
    for name in ["v.journal", "notes.json", "logo.svg"] {
        let before = desk.read(name);
        for option in ["--output", "--plot"] {
            desk.run(&format!("scale 10 -r 1 {option} {name}")).fails(2, "left as it is");
        }
        assert_eq!(desk.read(name), before);
    }
    desk.write("empty", "");
    for name in ["a.json", "a.csv", "a.txt", "empty"] {
        for line in ["scale 10 -r 1", "scale 9 -r 1"] {
            desk.run(&format!("{line} --output {name} --plot a.svg")).ok();
        }
        assert!(["n = 9", "\"n\": 9", ",9,"].iter().any(|words| desk.read(name).contains(words)));
    }
    desk.run("scale 10 -r 1 --format csv --output a.json").fails(2, "no CSV file");
}

#[test]
fn a_save_that_fails_leaves_the_earlier_result_whole() {
    let desk = Desk::new();
    desk.run("scale 10 -r 1 --output a.json").ok();
    let before = desk.read("a.json");
    let outcome = desk.shell("ulimit -f 1; $0 scale 10 -r 30 --output a.json");
    assert!(outcome.status == Some(1) && outcome.err.contains("File too large"), "{outcome:?}");
    assert!(desk.read("a.json") == before && desk.files() == ["a.json"]);
    desk.shell("ln -s a.json link.json && $0 scale 9 -r 1 --output link.json && test -L link.json").ok();
    assert!(desk.read("a.json").contains("\"n\": 9"));
}

#[test]
fn a_merge_that_fails_leaves_no_file() {
    let desk = Desk::new();
    desk.run("17 --journal whole").ok();
    desk.shell("ulimit -f 1; $0 merge whole --output all").fails(1, "File too large");
    assert_eq!(desk.files(), ["whole"]);
    assert_eq!(desk.run("merge whole --output all").ok(), "95815104\n");
}

#[test]
fn a_stop_says_what_is_saved_and_what_is_lost() {
    let desk = Desk::new();
    let stop = |child: std::process::Child| {
        desk.signal(&child, "INT");
        String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap()
    };
    let message = stop(desk.start_and_watch("22 --threads 1", "some"));
    let saved = format!("{} of 3871 units", desk.records("some"));
    assert!(message.contains(&saved) && message.contains("are lost"), "{message}");

    let child = desk.start("30 --white-rows 16b7e43b --journal none");
    desk.wait_until(|| desk.read("none").ends_with('\n'));
    let message = stop(child);
    assert!(!message.contains("are saved") && !message.contains("resumes"), "{message}");
}

#[test]
fn a_signal_ends_the_process_unless_it_was_ignored() {
    let desk = Desk::new();
    let script = "trap '' INT; exec $0 22 --threads 1 --journal j";
    let mut child = desk
        .command("bash", ["-c", script, crate::PROGRAM])
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    desk.wait_until(|| desk.records("j") > 0);
    desk.signal(&child, "INT");
    let records = desk.records("j");
    desk.wait_until(|| desk.records("j") > records + 50 || child.try_wait().unwrap().is_some());
    desk.signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().signal(), Some(15));
}

#[test]
#[cfg(target_os = "linux")]
fn no_limit_on_memory_aborts_a_command() {
    let desk = Desk::new();
    for limit in (30_000..60_000).step_by(1_300) {
        for line in ["16 --threads 16", "list 9 --threads 16", "solve 30 --place 0,5"] {
            let outcome = desk.shell(&format!("ulimit -v {limit}; $0 {line} > /dev/null"));
            let is_explained = outcome.err.contains("out of memory") || outcome.err.contains("cannot start");
            assert!(
                outcome.status == Some(0) || outcome.status == Some(1) && is_explained,
                "{limit}, {line}: {outcome:?}"
            );
        }
    }
}

#[test]
fn the_environment_cannot_shrink_a_stack() {
    let desk = Desk::new();
    for line in
        ["solve 64 --place 0,5", "17 --threads 2", "15 --method bitboard --threads 2", "list 9 --threads 2"]
    {
        assert!(!desk.shell(&format!("RUST_MIN_STACK=16384 $0 {line}")).ok().is_empty());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn check_holds_no_more_than_the_largest_board() {
    let desk = Desk::new();
    let check = |input: &str| {
        desk.shell(&format!("({input}) | (ulimit -v 700000; $0 check -); exit ${{PIPESTATUS[1]}}"))
    };
    check("echo '[['; yes 0, | head -n 10000001; echo '0]]'").fails(2, "the most is 10000000 rows");
    check("echo '[[[[[0]]]]]'").fails(2, "nested too deeply");
    for cell in ["Q", "x"] {
        check(&format!("for row in $(seq 12); do yes {cell} | head -n 4000000 | tr -d '\\n'; echo; done"))
            .fails(2, "not square");
    }
}

#[test]
fn an_estimate_samples_on_the_cpus_that_there_are() {
    let desk = Desk::new();
    let json = desk.run("estimate 22 --threads 4096 --seconds 1 --format json").json();
    assert!(json["threads"] == 4096 && json["sampling_threads"] == n_queens::available_cpus(), "{json}");
    assert!(desk.run("estimate 10 --threads 4096").ok().contains("projected to 4096 such CPUs"));
}
