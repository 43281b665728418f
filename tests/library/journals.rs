//! Journals that are cut, damaged, joined, forged and mixed up.

use crate::{TOTALS, empty, routes};
use n_queens::{
    Audit, Board, Cancel, Count, Counter, Error, JournalError, Journals, Kernel, Method, Notice, Shard,
    Standing,
};
use std::assert_matches;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;

pub struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, contents).unwrap();
        path
    }

    /// The text of one shard's journal.
    pub fn shard(&self, board: &Board, shard: &str) -> String {
        let path = self.file("shard", "");
        Counter::new()
            .method(Method::Split)
            .journal(&path)
            .count_shard(board, shard.parse::<Shard>().unwrap())
            .unwrap();
        fs::read_to_string(path).unwrap()
    }
}

pub fn resume(path: &Path, n: usize) -> (Result<Count, Error>, Vec<Notice>) {
    let mut notices = vec![];
    let count = Counter::new()
        .method(Method::Split)
        .journal(path)
        .on_notice(|notice| notices.push(notice))
        .count(&empty(n));
    (count, notices)
}

pub fn merge(paths: &[&PathBuf]) -> Result<Option<u128>, Error> {
    Ok(Journals::read(paths, drop)?.total()?.map(|(total, _)| total))
}

/// A record with a right checksum, written from docs/journal-format.md.
pub fn record(journal: &str, unit: usize, sum: u128) -> String {
    let subject = journal.split_once("program=").unwrap().0;
    let body = format!("{unit} {sum} 0.5");
    format!("{body} {:08x}\n", crc32fast::hash(format!("{subject}{body}").as_bytes()))
}

fn header(journal: &str) -> String {
    journal.split_inclusive('\n').next().unwrap().into()
}

/// The journal with its last record's sum raised, and that record's unit.
fn forged(journal: &str, by: u128) -> (String, usize) {
    let (kept, last) = journal.trim_end().rsplit_once('\n').unwrap();
    let fields: Vec<&str> = last.split(' ').collect();
    let unit = fields[0].parse().unwrap();
    let sum = fields[1].parse::<u128>().unwrap();
    (format!("{kept}\n{}", record(journal, unit, sum + by)), unit)
}

#[test]
fn a_journal_cut_at_any_byte_resumes() {
    let folder = Folder::new();
    let whole = folder.shard(&empty(10), "0/1");
    for length in 0..=whole.len() {
        let path = folder.file("cut", &whole[..length]);
        let (count, notices) = resume(&path, 10);
        let count = count.unwrap_or_else(|error| panic!("cut at {length}: {error}"));
        let whole_lines =
            whole.as_bytes()[..whole.len().min(length + 1)].iter().filter(|&&byte| byte == b'\n').count();
        assert_eq!((count.total, count.work.resumed_units), (724, whole_lines.saturating_sub(1)));
        assert!(notices.iter().all(|notice| matches!(notice, Notice::Resuming { .. })));
        let journals = Journals::read(&[path], |notice| panic!("cut at {length}: {notice}")).unwrap();
        assert_eq!(journals.total().unwrap(), Some((724, Standing::Confirmed)));
    }
}

#[test]
fn any_flipped_byte_is_noticed() {
    let folder = Folder::new();
    let whole = folder.shard(&empty(10), "0/1");
    for (at, flip) in (0..whole.len()).flat_map(|at| [(at, 0x01), (at, 0x80)]) {
        let mut bytes = whole.clone().into_bytes();
        bytes[at] ^= flip;
        let path = folder.file("flipped", &bytes);
        let line = 1 + whole[..at].matches('\n').count() as u64;
        match resume(&path, 10) {
            (Ok(count), notices) => {
                assert!(
                    line > 1 && count.total == 724 && count.work.resumed_units < count.work.units,
                    "byte {at}"
                );
                let is_torn = at + 1 == whole.len();
                assert!(
                    is_torn || notices.contains(&Notice::DamagedLine { path, line }),
                    "byte {at}: {notices:?}"
                );
            }
            (Err(Error::Journal(JournalError::Refused { .. })), _) => {
                assert!(line == 1 && fs::read(path).unwrap() == bytes)
            }
            (Err(error), _) => panic!("byte {at}: {error}"),
        }
    }
}

#[test]
fn a_damaged_header_is_mended_by_a_sound_one_before_it() {
    let folder = Folder::new();
    let whole = folder.shard(&empty(10), "0/1");
    let path = folder.file("mended", header(&whole) + &whole.replacen("n=10", "n=11", 1));
    assert_eq!(merge(&[&path]).unwrap(), Some(724));
}

#[test]
fn what_is_not_this_counts_journal_is_refused_and_left_untouched() {
    let folder = Folder::new();
    let mut constrained = empty(10);
    constrained.block(3, 3).unwrap();
    let ours = folder.shard(&empty(10), "0/2");
    let resealed = |from: &str, to: &str| {
        let body = header(&ours).rsplit_once(' ').unwrap().0.replacen(from, to, 1);
        format!("{body} {:08x}\n", crc32fast::hash(body.as_bytes()))
    };
    let cases = [
        (folder.shard(&empty(11), "0/2") + "torn", "another problem"),
        (folder.shard(&constrained, "0/2"), "another problem"),
        (ours.clone() + &folder.shard(&empty(11), "0/2"), "another count"),
        (resealed("journal 1", "journal 2"), "format 2"),
        (resealed("units=", "units=1"), "list of units"),
        ("my thesis\n".into(), "not an nqueens journal"),
        ("no line end".into(), "not an nqueens journal"),
        ("\n\n".into(), "not an nqueens journal"),
        ("\0".repeat(10_000), "not an nqueens journal"),
    ];
    for (text, words) in cases {
        let path = folder.file("other", &text);
        let error = resume(&path, 10).0.unwrap_err();
        assert!(
            matches!(error, Error::Journal(JournalError::Refused { .. }))
                && error.to_string().contains(words),
            "{error}"
        );
        assert_eq!(fs::read_to_string(path).unwrap(), text);
    }
}

#[test]
fn records_of_another_count_fail_their_checksums() {
    let folder = Folder::new();
    let ours = folder.shard(&empty(10), "0/1");
    let theirs = folder.shard(&empty(11), "0/1");
    let count =
        resume(&folder.file("mixed", theirs.replace(&header(&theirs), &header(&ours))), 10).0.unwrap();
    assert_eq!((count.total, count.work.resumed_units), (724, 0));
}

#[test]
fn a_second_writer_is_refused() {
    let folder = Folder::new();
    let path = folder.file("busy", "");
    let mut second = None;
    Counter::new()
        .journal(&path)
        .on_progress(|_| second = Some(resume(&path, 10).0))
        .count(&empty(10))
        .unwrap();
    assert_matches!(second, Some(Err(Error::Journal(JournalError::Locked(_)))));
}

#[test]
fn shards_of_different_cuts_merge_through_cat_and_windows() {
    let folder = Folder::new();
    let board = empty(13);
    let [a, b, c, d] = ["0/2", "1/2", "0/3", "2/3"].map(|shard| folder.shard(&board, shard));
    let windows = folder.file("windows", format!("\u{feff}{}", a.replace('\n', "\r\n")));
    assert_eq!(merge(&[&windows]).unwrap(), None);
    assert_eq!(
        merge(&[&windows, &folder.file("b", &b), &folder.file("c", &c), &folder.file("none", "")]).unwrap(),
        Some(73_712)
    );
    for torn in (0..c.len()).step_by(7).chain([c.len() - 1]) {
        for joined in [format!("{d}{}{a}{b}", &c[..torn]), format!("{}{a}{b}", &c[..torn])] {
            assert_eq!(merge(&[&folder.file("joined", joined)]).unwrap(), Some(73_712), "torn at {torn}");
        }
    }
    let output = folder.0.path().join("output");
    let partial = Journals::read(&[windows, folder.file("d", d)], drop).unwrap();
    partial.write(&output).unwrap();
    assert!(partial.write(&output).is_err(), "an existing file must not be overwritten");
    let count = resume(&output, 13).0.unwrap();
    assert_eq!(
        (count.total, count.work.resumed_units),
        (73_712, partial.units() - partial.missing().count())
    );
}

#[test]
fn conflicting_records_are_refused_in_either_order() {
    let folder = Folder::new();
    let whole = folder.shard(&empty(10), "0/1");
    let true_one = folder.file("true", &whole);
    let false_one = folder.file("false", forged(&whole, 24).0);
    for pair in [[&true_one, &false_one], [&false_one, &true_one]] {
        let message = merge(&pair).unwrap_err().to_string();
        assert!(message.contains("true line") && message.contains("false line"), "{message}");
    }
    let both = folder.file("both", whole.clone() + &forged(&whole, 24).0);
    assert_matches!(resume(&both, 10).0, Err(Error::Journal(JournalError::Conflict { .. })));
    assert_matches!(merge(&[&false_one]), Err(Error::CheckFailed(_)));
    assert_matches!(resume(&false_one, 10).0, Err(Error::CheckFailed(_)));
}

#[test]
fn sums_go_past_64_bits_but_never_wrap() {
    let folder = Folder::new();
    let mut board = empty(11);
    board.place(0, 5).unwrap();
    let whole = folder.shard(&board, "0/1");
    let path = folder.file("large", forged(&whole, 5 << 64).0);
    assert_eq!(merge(&[&path]).unwrap(), Some(350 + (5 << 64)));
    assert_eq!(Counter::new().journal(path).count(&board).unwrap().total, 350 + (5 << 64));
    let path = folder.file("absurd", forged(&whole, u128::MAX - 349).0);
    assert_matches!(merge(&[&path]), Err(Error::CheckFailed(_)));
}

#[test]
fn audits_agree_with_true_records_and_name_a_false_one() {
    let folder = Folder::new();
    let routes = routes().into_iter().chain([(Method::Ring, Kernel::Auto)]);
    for ((method, kernel), scalar) in routes.flat_map(|route| [(route, false), (route, true)]) {
        let path = folder.file("audited", "");
        let work =
            Counter::new().method(method).kernel(kernel).journal(&path).count(&empty(10)).unwrap().work;
        let (text, unit) = forged(&fs::read_to_string(&path).unwrap(), 1);
        let journals = Journals::read(&[folder.file("audited", text)], drop).unwrap();
        let report = Counter::new()
            .audit(&journals, &Audit { sample: usize::MAX, scalar, ..Audit::default() })
            .unwrap();
        let [difference] = &report.differences[..] else { panic!("{method}: {report:?}") };
        assert_eq!(
            (report.checked, difference.unit, difference.recorded),
            (work.units, unit, difference.recomputed + 1)
        );
        assert_eq!(report.kernels.is_empty(), scalar || ![Method::Split, Method::Ring].contains(&method));
        if method == Method::Split && Kernel::available().len() > 1 {
            assert!(!report.kernels.contains(&kernel));
        }
    }
}

#[test]
fn a_resume_adopts_the_journals_method() {
    let folder = Folder::new();
    let path = folder.file("bitboard", "");
    Counter::new()
        .method(Method::Bitboard)
        .journal(&path)
        .count_shard(&empty(10), Shard::new(1, 2).unwrap())
        .unwrap();
    let count = resume(&path, 10).0.unwrap();
    assert!(count.total == 724 && count.work.method == Method::Bitboard && count.work.resumed_units > 0);
}

#[test]
fn an_automatic_journal_resumes_once_and_is_then_set_aside() {
    let folder = Folder::new();
    let state = folder.0.path().join("state");
    let counter = |delay| Counter::new().threads(1).automatic_journal(&state, Duration::from_secs(delay));
    assert_eq!(counter(3600).count(&empty(12)).unwrap().work.journal, None);
    assert!(!state.exists());

    let stop = Cancel::new();
    let stopping = counter(0).cancel_on(stop.clone()).on_progress(|progress| {
        if progress.fraction > 0.2 {
            stop.cancel();
        }
    });
    assert_matches!({ stopping }.count(&empty(18)), Err(Error::Cancelled));
    let resumed = counter(3600).count(&empty(18)).unwrap();
    assert!(resumed.total == TOTALS[18] && resumed.work.resumed_units > 0);
    assert_eq!(merge(&[&resumed.work.journal.unwrap()]).unwrap(), Some(TOTALS[18]));
    assert_eq!(counter(3600).count(&empty(18)).unwrap().work.resumed_units, 0);
}

#[test]
fn a_count_by_column_keeps_its_finished_columns_when_stopped() {
    let folder = Folder::new();
    let stop = Cancel::new();
    let counter =
        || Counter::new().method(Method::Bitboard).automatic_journal(folder.0.path(), Duration::ZERO);
    let stopping = counter().cancel_on(stop.clone()).on_progress(|progress| {
        if progress.fraction > 0.5 {
            stop.cancel();
        }
    });
    assert_matches!({ stopping }.count_by_column(&empty(12)), Err(Error::Cancelled));
    let resumed = counter().count_by_column(&empty(12)).unwrap().1;
    assert!(resumed.total == 14_200 && 3 * resumed.work.resumed_units > resumed.work.units);
    assert_eq!(counter().count_by_column(&empty(12)).unwrap().1.work.resumed_units, 0);
}

#[test]
fn a_count_by_column_takes_up_the_automatic_journal_of_one_column_or_of_all() {
    let mut placed = empty(16);
    placed.place(0, 3).unwrap();
    for is_one in [true, false] {
        let folder = Folder::new();
        let counter = || Counter::new().automatic_journal(folder.0.path(), Duration::ZERO);
        if is_one {
            counter().count(&placed).unwrap();
        } else {
            counter().count_by_column(&empty(16)).unwrap();
        }
        // Half of the record, under the name that it had, is what a kill would have left.
        let record = folder.0.path().read_dir().unwrap().next().unwrap().unwrap().path();
        let text = fs::read(&record).unwrap();
        fs::write(record.with_extension("").with_extension("journal"), &text[..text.len() / 2]).unwrap();
        let (columns, count) = counter().count_by_column(&empty(16)).unwrap();
        assert!(columns[3] == 892_999 && count.work.resumed_units > 0, "{count:?}");
    }
}

#[test]
fn a_count_goes_on_without_an_automatic_journal_but_not_without_a_named_one() {
    let folder = Folder::new();
    let impossible = folder.file("file", "").join("below");
    let mut notices = vec![];
    let counter = Counter::new()
        .automatic_journal(&impossible, Duration::ZERO)
        .on_notice(|notice| notices.push(notice));
    assert_eq!({ counter }.count(&empty(10)).unwrap().total, 724);
    assert_matches!(notices[..], [Notice::NotJournalling(_)]);
    assert_matches!(resume(&impossible, 10).0, Err(Error::Journal(JournalError::Io { .. })));
}

/// Users' stored journals must open in every later release. Never regenerate these files.
#[test]
fn the_sample_journals_resume_and_pass_an_audit() {
    let folder = Folder::new();
    let samples = [
        (include_str!("../samples/split-12.journal"), 14_200),
        (include_str!("../samples/split-13.journal"), 73_712),
        (include_str!("../samples/split-11-placed.journal"), 350),
        (include_str!("../samples/ring-14.journal"), 365_596),
        (include_str!("../samples/bitboard-9.journal"), 352),
        (include_str!("../samples/tightest-34.journal"), 103),
        (include_str!("../samples/flags-6.journal"), 4),
    ];
    for (text, total) in samples {
        let path = folder.file("sample", text);
        let journals = Journals::read(&[&path], |notice| panic!("{notice}")).unwrap();
        let report =
            Counter::new().audit(&journals, &Audit { sample: usize::MAX, ..Audit::default() }).unwrap();
        assert!(report.checked == text.lines().count() - 1 && report.differences.is_empty());
        let count = Counter::new().journal(&path).count(&journals.board()).unwrap();
        assert_eq!((count.total, count.work.resumed_units), (total, report.checked));
    }
}

#[test]
fn the_sample_journal_of_parts_resumes() {
    let folder = Folder::new();
    let text = include_str!("../samples/parts-9.journal");
    let path = folder.file("sample", text);
    assert_eq!(Counter::new().journal(&path).count_classes(&empty(9)).unwrap().classes, 46);
    assert_eq!(
        Counter::new().journal(&path).count_by_column(&empty(9)).unwrap().0[..5],
        [28, 30, 47, 44, 54]
    );
    assert_eq!(fs::read_to_string(path).unwrap(), text);
}

#[test]
fn the_sample_journal_of_shared_columns_resumes() {
    let folder = Folder::new();
    // Every other record is left out.
    let lines = include_str!("../samples/columns-9.journal").lines().enumerate();
    let kept = lines.filter(|(number, line)| number % 2 == 0 || line.starts_with("nqueens"));
    let path = folder.file("sample", kept.map(|(_, line)| format!("{line}\n")).collect::<String>());
    let (columns, count) = Counter::new().journal(&path).count_by_column(&empty(9)).unwrap();
    assert_eq!(columns[..5], [28, 30, 47, 44, 54]);
    assert!(count.work.resumed_units.abs_diff(count.work.units / 2) <= 1);
}

#[test]
fn the_units_of_large_boards_are_those_of_stored_journals() {
    let folder = Folder::new();
    for line in include_str!("../samples/headers.txt").lines() {
        let journals = Journals::read(&[folder.file("header", line)], drop);
        assert_eq!(journals.unwrap_or_else(|error| panic!("{line}: {error}")).total().unwrap(), None);
    }
}
