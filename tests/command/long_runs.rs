//! Journals, signals, shards, merges and audits.

use crate::Desk;
use n_queens::Kernel;
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};
use std::time::Duration;

impl Desk {
    pub fn start(&self, line: &str) -> Child {
        self.nqueens(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn signal(&self, child: &Child, signal: &str) {
        self.shell(&format!("kill -{signal} {}", child.id())).ok();
    }

    pub fn records(&self, journal: &str) -> usize {
        self.read(journal).lines().filter(|line| !line.starts_with("nqueens")).count()
    }

    /// Starts a count, and returns once it has added a record to the journal.
    pub fn start_and_watch(&self, line: &str, journal: &str) -> Child {
        let before = self.records(journal);
        let mut child = self.start(&format!("{line} --journal {journal}"));
        self.wait_until(|| self.records(journal) > before || child.try_wait().unwrap().is_some());
        child
    }

    pub fn wait_until(&self, mut is_ready: impl FnMut() -> bool) {
        while !is_ready() {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

#[test]
fn repeated_kills_lose_nothing_whatever_the_threads_and_kernel() {
    let desk = Desk::new();
    let kernels = Kernel::available();
    for (threads, kernel) in [2, 1, 7, 3, 64].into_iter().zip(kernels.iter().cycle()) {
        let mut child = desk.start_and_watch(&format!("18 --threads {threads} --kernel {kernel}"), "j");
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let outcome = desk.run("count --journal j");
    assert!(outcome.ok() == "666090624\n" && outcome.err.contains("resumed with"), "{outcome:?}");
}

#[test]
fn signals_save_and_stop_and_a_second_writer_is_refused() {
    let desk = Desk::new();
    for (signal, number) in [("INT", 2), ("TERM", 15)] {
        let child = desk.start_and_watch("22 --shard 1/9 --threads 1", signal);
        desk.run(&format!("22 --journal {signal}")).fails(1, "in use");
        desk.signal(&child, signal);
        let output = child.wait_with_output().unwrap();
        assert!(output.status.signal() == Some(number) && output.stdout.is_empty(), "{output:?}");
        desk.run(&format!("merge {signal}")).fails(3, &format!("incomplete: {} of", desk.records(signal)));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_long_count_journals_by_itself_and_the_same_command_resumes() {
    let desk = Desk::new();
    for words in ["journalling to", "resuming"] {
        let mut child = desk.start("24 --threads 1");
        let note = BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        assert!(note.contains(words) && note.contains("nqueens/n24-auto.journal"), "{note}");
        desk.signal(&child, "TERM");
        assert_eq!(child.wait().unwrap().signal(), Some(15));
    }
}

#[test]
fn a_journal_that_cannot_be_written_stops_the_count() {
    let desk = Desk::new();
    desk.shell("ulimit -f 1; $0 17 --journal small").fails(1, "journal small: File too large");
    assert_eq!(desk.run("17 --journal small").ok(), "95815104\n");
    desk.run("8 --journal no/such/folder").fails(1, "no/such/folder");
    desk.run("8 --journal /dev/null").fails(1, "not a regular file");
}

#[test]
fn shards_merge_only_when_all_are_there() {
    let desk = Desk::new();
    for index in 0..3 {
        let outcome = desk.run(&format!("15 --place 0,7 --shard {index}/3 --journal {index}"));
        assert!(outcome.ok().starts_with(&format!("shard {index}/3 is finished")));
    }
    let total = desk.run("15 --place 0,7 --method bitboard").out;
    assert_eq!(desk.run("merge 0 1 2 1").ok(), total);
    assert_eq!(desk.run("merge 0 1 2 --format json").json()["count"], total.trim());
    desk.run("merge 0 2").fails(3, "units are missing");
    desk.run("merge 0 2 --output all").fails(3, "nqueens count --journal all");
    desk.run("merge 0 --output 1").fails(1, "exists");
    assert_eq!(desk.run("count --journal all").ok(), total);
    assert!(desk.run("audit 0 1 2 --sample 5 --seed 1").ok().contains("audited 5 of"));
    assert!(desk.run("audit all --scalar").ok().contains("all agree"));
    desk.run("14 --journal other").ok();
    desk.run("merge 0 other").fails(1, "another count");
    desk.run("14 --journal 0").fails(1, "another problem");
}

/// A whole journal of made-up sums, with the given grand total. Real ones would take years.
fn synthetic(desk: &Desk, n: usize, sum: u128) {
    let header = include_str!("../samples/headers.txt")
        .lines()
        .find(|line| line.contains(&format!(" n={n} ")))
        .unwrap();
    let subject = header.split_once("program=").unwrap().0;
    let units: u128 =
        header.split(' ').find_map(|field| field.strip_prefix("units=")).unwrap().parse().unwrap();
    let record = |unit: u128| {
        let body = format!("{unit} {} 123.4567", sum / units + u128::from(unit < sum % units));
        format!("{body} {:08x}\n", crc32fast::hash(format!("{subject}{body}").as_bytes()))
    };
    desk.write("synthetic", format!("{header}\n") + &(0..units).map(record).collect::<String>());
}

#[test]
fn a_wrong_total_prints_no_count_and_an_audit_names_its_units() {
    let desk = Desk::new();
    synthetic(&desk, 16, 3 * (14_772_512 + 8));
    desk.run("merge synthetic --output all").fails(1, "14772520, differs from the published one, 14772512");
    assert!(!desk.path("all").exists());
    desk.run("16 --journal synthetic").fails(1, "differs from the published");
    desk.run("audit synthetic --unit 3").fails(1, "unit 3 differs: synthetic line 5");
    desk.run("16 --journal true").ok();
    desk.run("merge true synthetic").fails(1, "has two sums");
}

#[test]
fn an_audit_that_is_stopped_after_a_difference_fails() {
    let desk = Desk::new();
    synthetic(&desk, 22, 3 << 60);
    let mut child = desk.start("audit synthetic --all --threads 1 --quiet");
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(notes.next().unwrap().contains("differs"));
    desk.signal(&child, "INT");
    assert!(notes.last().unwrap().contains("not finished, but"));
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn totals_beyond_the_confirmed_ones_are_labelled() {
    let desk = Desk::new();
    synthetic(&desk, 29, 28_898_919_943_828_158_336);
    let outcome = desk.run("merge synthetic");
    assert!(
        outcome.ok() == "28898919943828158336\n" && outcome.err.contains("28898919943828158328"),
        "{outcome:?}"
    );

    synthetic(&desk, 30, 3 << 68);
    assert!(desk.path("synthetic").metadata().unwrap().len() < 200_000_000);
    let outcome = desk.run("merge synthetic");
    assert!(outcome.ok() == "295147905179352825856\n" && outcome.err.contains("unconfirmed"), "{outcome:?}");
    assert!(outcome.err.contains("nqueens audit synthetic"));
}

#[test]
fn a_count_that_was_begun_with_the_split_goes_on_with_it() {
    let desk = Desk::new();
    let header = include_str!("../samples/headers.txt").lines().find(|line| line.contains(" n=24 ")).unwrap();
    let is_ring = |journal: &str| desk.read(journal).contains("method=ring");
    desk.run("24 --shard 44000/100000 --journal fresh-1").ok();
    assert!(is_ring("fresh-1"));

    // One shard of an earlier release has begun, and the next has no journal yet.
    desk.write("old-0", format!("{header}\n"));
    assert!(desk.run("24 --shard 44000/100000 --journal old-0").err.contains("split method"));
    assert!(desk.run("24 --shard 44001/100000 --journal old-1").err.contains("with which old-0 was begun"));
    desk.run("merge old-0 old-1").fails(3, "incomplete: 2 of 44613");
    desk.run("24 --shard 44001/100000 --journal fresh-2").ok();
    assert!(is_ring("fresh-2"));

    if cfg!(target_os = "linux") {
        std::fs::create_dir(desk.path("nqueens")).unwrap();
        desk.write("nqueens/n24-auto.journal", desk.read("old-0"));
        let mut child = desk.start("24 --threads 1");
        let note = BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(note.contains("1 units of the split method"), "{note}");
    }
}
