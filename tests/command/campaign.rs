//! A count in shards, from the first to a report that others can check.

use crate::Desk;
use sha2::{Digest, Sha256};

impl Desk {
    fn count_shards(
        &self,
        line: &str,
        indices: impl IntoIterator<Item = usize>,
        shards: usize,
        folder: &str,
    ) {
        std::fs::create_dir_all(self.path(folder)).unwrap();
        for index in indices {
            self.run(&format!("{line} --shard {index}/{shards} --journal {folder}/{index}.journal")).ok();
        }
    }

    /// Raises the sum of a journal's last record, with a right checksum. Returns its unit.
    fn forge(&self, from: &str, to: &str) -> String {
        let text = self.read(from);
        let (kept, last) = text.trim_end().rsplit_once('\n').unwrap();
        let fields: Vec<&str> = last.split(' ').collect();
        let body = format!("{} {} 0.5", fields[0], fields[1].parse::<u128>().unwrap() + 24);
        let checksum =
            crc32fast::hash(format!("{}{body}", text.split_once("program=").unwrap().0).as_bytes());
        self.write(to, format!("{kept}\n{body} {checksum:08x}\n"));
        fields[0].into()
    }

    fn report(&self, paths: &str) -> serde_json::Value {
        self.run(&format!("merge {paths} --report report.json")).ok();
        serde_json::from_str(&self.read("report.json")).unwrap()
    }
}

#[test]
fn a_shards_journal_resumes_that_shard() {
    let desk = Desk::new();
    desk.count_shards("16", [1], 3, "q");
    let records = desk.records("q/1.journal");
    desk.shell("truncate --size=-200 q/1.journal").ok();
    for line in ["count", "16"] {
        assert!(desk.run(&format!("{line} --journal q/1.journal")).ok().starts_with("shard 1/3 is finished"));
    }
    assert_eq!(desk.records("q/1.journal"), records);
    desk.run("merge q --output all").fails(3, "of the 3 shards, these are unfinished: 0,2");
    assert_eq!(desk.run("count --journal all").ok(), "14772512\n");
}

#[test]
fn a_time_limit_saves_and_leaves_the_rest() {
    let desk = Desk::new();
    // No unit of this count takes under a second.
    desk.run("30 --white-rows 16b7e43b --time-limit 1s --journal long").fails(3, "0.0 core-seconds are lost");
    desk.run("24 --time-limit 2s --journal some").fails(3, "time limit");
    assert!(desk.run("status some").ok().contains("ring method"));
    assert_eq!(desk.run("15 --time-limit 1h").ok(), "2279184\n");
    desk.run("15 --time-limit 4").fails(2, "with its units");
}

#[test]
#[cfg(target_os = "linux")]
fn threads_are_fewer_where_memory_is_short() {
    let outcome = Desk::new().shell("ulimit -v 1600000; $0 28 --threads 64 --time-limit 1s");
    outcome.fails(3, "running 2 of 64 threads");
}

#[test]
fn status_tells_how_each_shard_stands() {
    let desk = Desk::new();
    desk.count_shards("17", [0, 1, 2, 5], 8, "q");
    desk.shell("truncate --size=-300 q/5.journal; echo notes > q/README").ok();
    let status = desk.run("status q --format json").json();
    let lists =
        ["finished_shards", "begun_shards", "missing_shards"].map(|key| status[key].as_str().unwrap());
    assert_eq!(lists, ["0-2", "5", "3-4,6-7"]);
    assert!(
        (0.35..0.55).contains(&status["done"].as_f64().unwrap()) && status["verified"] == 0.0,
        "{status}"
    );
    assert!(status["core_hours_left"].as_f64().unwrap() > 0.0 && status["finish"].is_string(), "{status}");
    assert_eq!(desk.run("status q --unfinished").ok(), "3-7\n");
    assert!(desk.run("status q").ok().contains("shards missing   4 of 8: 3-4,6-7"));
    let merge = desk.run("merge q --format json --report report.json");
    assert!(merge.status == Some(3) && merge.out.contains("\"unfinished_shards\": \"3-7\""), "{merge:?}");
    assert!(!desk.path("report.json").exists());
    desk.count_shards("17", 3..8, 8, "q");
    assert_eq!(desk.run("status q --unfinished").ok(), "");

    desk.write("old", include_str!("../samples/split-13.journal"));
    desk.run("status old --unfinished").fails(1, "--shards K");
    assert!(!desk.run("status old --unverified --shards 4").ok().is_empty());
}

#[test]
fn an_audit_in_shards_adds_up_and_resumes() {
    let desk = Desk::new();
    desk.count_shards("16", 0..3, 3, "q");
    // The same route again proves nothing.
    desk.run("16 --journal q/again.journal").ok();
    assert_eq!(desk.report("q")["verified"], 0.0);
    let audit = |index: usize| {
        desk.run(&format!("audit q --shard {index}/2 --journal q/audit-{index}.journal --format json")).json()
    };
    let first = audit(0)["checked"].as_u64().unwrap();
    assert_eq!(desk.run("status q --unverified --shards 2").ok(), "1\n");
    desk.shell("sed -i.old '$d' q/audit-0.journal && rm q/*.old").ok();
    assert_eq!(audit(0)["checked"], 1);
    let second = audit(1);
    assert_eq!(second["recorded"], first + second["checked"].as_u64().unwrap());
    assert_eq!(desk.report("q")["verified"], 1.0);
    desk.run("merge q --output all").ok();
    assert_eq!(desk.report("all")["verified"], 1.0);
    assert!(desk.run("audit all --all --journal none").ok().contains("nothing is left"));
}

#[test]
fn two_routes_overrule_a_false_record_and_one_does_not() {
    for method in ["split", "bitboard"] {
        let desk = Desk::new();
        desk.run(&format!("15 --method {method} --journal true")).ok();
        let unit = desk.forge("true", "false");
        desk.run("merge true false").fails(1, "has two sums");
        desk.write("true-again", desk.read("true"));
        desk.run("merge true true-again false").fails(1, "has two sums");
        assert_eq!(desk.run("status true false --format json").json()["disputed_units"], 1);
        desk.run("audit true false --sample 1 --journal second")
            .fails(1, &format!("unit {unit} differs: false line"));
        let outcome = desk.run("merge false true second");
        assert!(
            outcome.ok() == "2279184\n" && outcome.err.contains("on which two routes agree"),
            "{outcome:?}"
        );
        desk.run("merge false second").fails(1, "has two sums");
    }
    // With no true record, the audit itself must supply both routes.
    let desk = Desk::new();
    desk.run("15 --journal true").ok();
    desk.forge("true", "false");
    desk.run("audit false --all --journal false").fails(1, "1 differ");
    assert_eq!(desk.run("count --journal false").ok(), "2279184\n");
    assert_eq!(desk.report("false")["verified"], 1.0);
}

#[test]
fn the_digest_is_that_of_the_sums_however_they_were_sharded() {
    let desk = Desk::new();
    desk.count_shards("14 --method ring", 0..3, 3, "a");
    desk.count_shards("14 --method ring --kernel portable", 0..5, 5, "b");
    let [a, b] = ["a", "b"].map(|folder| desk.report(folder));
    let sums = desk.shell("cat a/*.journal | grep '^[0-9]' | sort -n -u -k1,1 | cut -d' ' -f2").out;
    let digest: String = Sha256::digest(sums).iter().map(|byte| format!("{byte:02x}")).collect();
    assert!(a["digest"] == digest && b["digest"] == digest && a["total"] == "365596", "{a}");
    assert_eq!(b["kernels"], serde_json::json!(["portable"]));

    // The two methods cut the same layers in different ways.
    desk.run("14 --method split --journal split").ok();
    let layers = |report: &serde_json::Value| {
        let all = report["layers"].as_array().unwrap().iter();
        Vec::from_iter(all.filter(|layer| layer["subtotal"] != "0").cloned())
    };
    assert!(layers(&a).len() > 1 && layers(&a) == layers(&desk.report("split")));
    desk.run("merge a --report split").fails(2, "left as it is");
}
