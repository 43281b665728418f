//! Counts that are stopped, or whose journals are taken away.

use crate::journals::{Folder, merge, record, resume};
use crate::{TOTALS, empty};
use n_queens::{Audit, Board, Cancel, Counter, Error, Journals, Method, Notice, Progress, Shard};
use std::assert_matches;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A counter that stops once the progress passes `fraction`.
fn stopping(counter: Counter<'_>, fraction: f64) -> Counter<'_> {
    let stop = Cancel::new();
    counter.cancel_on(stop.clone()).on_progress(move |progress| {
        if progress.fraction > fraction {
            stop.cancel();
        }
    })
}

/// Counts a shard of n = 18, and calls `disturb` with its journal halfway.
fn disturbed(path: &Path, disturb: impl FnOnce(&Path) + Send) -> (Result<usize, Error>, Vec<Notice>) {
    let mut notices = vec![];
    let mut disturb = Some(disturb);
    let halfway =
        |progress: Progress| disturb.take_if(|_| progress.fraction > 0.5).map_or((), |disturb| disturb(path));
    let counter =
        Counter::new().threads(1).journal(path).on_progress(halfway).on_notice(|notice| notices.push(notice));
    let work = { counter }.count_shard(&empty(18), Shard::new(0, 2).unwrap());
    (work.map(|work| work.units), notices)
}

fn recorded(path: &Path) -> usize {
    let journals = Journals::read(&[path], |notice| panic!("{notice}")).unwrap();
    journals.units() - journals.missing().count()
}

#[test]
fn a_journal_that_is_deleted_cut_or_swapped_is_written_again() {
    let folder = Folder::new();
    let earlier = folder.shard(&empty(18), "1/8");
    let disturbances: [&(dyn Fn(&Path) + Sync); 4] = [
        &|path| fs::remove_file(path).unwrap(),
        &|path| fs::rename(path, path.with_extension("moved")).unwrap(),
        &|path| fs::rename(folder.file("copy", &earlier), path).unwrap(),
        &|path| fs::write(path, &earlier[..earlier.len() / 2]).unwrap(),
    ];
    let undisturbed = folder.file("undisturbed", &earlier);
    assert!(disturbed(&undisturbed, |_| {}).1.iter().all(|notice| matches!(notice, Notice::Resuming { .. })));
    // Windows lets nothing else write to an open journal, or take its name.
    for disturb in disturbances.into_iter().take(if cfg!(windows) { 2 } else { 4 }) {
        let path = folder.file("journal", &earlier);
        let (units, notices) = disturbed(&path, disturb);
        assert!(units.is_ok() && notices.iter().any(|notice| matches!(notice, Notice::Rewritten { .. })));
        assert_eq!(recorded(&path), recorded(&undisturbed));
    }
}

#[test]
#[cfg(unix)]
fn a_file_that_takes_a_journals_place_is_kept_and_so_are_the_records() {
    let folder = Folder::new();
    let path = folder.file("journal", "");
    let error = disturbed(&path, |path| fs::write(path, "my thesis\n").unwrap()).0.unwrap_err().to_string();
    assert_eq!(fs::read_to_string(path).unwrap(), "my thesis\n");
    assert!(recorded(Path::new(error.split_once("saved in ").unwrap().1)) > 0);
}

#[test]
fn only_a_line_that_was_cut_short_is_dropped() {
    let folder = Folder::new();
    let whole = folder.shard(&empty(10), "0/2");
    let returns = whole.replace('\n', "\r");
    for text in [&returns, "nqueens-journal notes", "nqueens-journal 1 n=10 is slow", "nq\0\0"] {
        let path = folder.file("other", text);
        assert!(resume(&path, 11).0.is_err() && fs::read_to_string(path).unwrap() == text);
    }
    for text in [returns, whole.replace('\n', "\r\n"), whole.clone() + "ask about unit 7"] {
        let path = folder.file("ours", &text);
        let count = resume(&path, 10).0.unwrap();
        assert_eq!((count.total, count.work.resumed_units), (724, whole.lines().count() - 1));
        assert!(fs::read_to_string(&path).unwrap().starts_with(&text));
        assert_eq!(merge(&[&path]).unwrap(), Some(724));
    }
}

#[test]
fn the_symmetric_searches_are_journalled_and_report() {
    let folder = Folder::new();
    let path = folder.file("classes", "");
    let mut fractions = vec![];
    Counter::new()
        .journal(&path)
        .on_progress(|progress| fractions.push(progress.fraction))
        .count_classes(&empty(18))
        .unwrap();
    assert!(fractions.iter().any(|fraction| (0.991..0.999).contains(fraction)), "{fractions:?}");
    let whole = fs::read_to_string(&path).unwrap();
    let cut = folder.file("cut", &whole[..whole.find("part=half-turn").unwrap() + 500]);
    let mut resumed = vec![];
    let tell =
        |notice| resumed.extend(if let Notice::Resuming { units, .. } = notice { Some(units) } else { None });
    assert_eq!(
        Counter::new().journal(&cut).on_notice(tell).count_classes(&empty(18)).unwrap().classes,
        83_263_591
    );
    assert!(resumed.len() == 2 && resumed[1] > 10, "{resumed:?}");
    assert_eq!(merge(&[&cut]).unwrap(), Some(TOTALS[18]));
    assert_matches!(
        Counter::new().journal(path.join("below")).count_classes(&empty(32)),
        Err(Error::Journal(_))
    );
}

#[test]
fn a_count_by_column_resumes_from_one_journal() {
    let folder = Folder::new();
    let path = folder.file("columns", "");
    let counter = || Counter::new().journal(&path);
    assert_matches!(
        stopping(counter().method(Method::Bitboard), 0.5).count_by_column(&empty(12)),
        Err(Error::Cancelled)
    );
    let (columns, count) = counter().count_by_column(&empty(12)).unwrap();
    assert!(columns[..3] == [500, 806, 1165] && 3 * count.work.resumed_units > count.work.units);
    // One takes the columns together and one apart, and the journal's way overrides the other.
    for [method, other] in [[Method::Split, Method::Bitboard], [Method::Bitboard, Method::Split]] {
        fs::write(&path, "").unwrap();
        counter().method(method).count_by_column(&empty(13)).unwrap();
        let text = fs::read_to_string(&path).unwrap();
        let half: Vec<&str> = text.split_inclusive('\n').take(text.lines().count() / 2).collect();
        fs::write(&path, half.concat()).unwrap();
        let (columns, count) = counter().method(other).count_by_column(&empty(13)).unwrap();
        assert_eq!(columns[..3], [2760, 3799, 5508]);
        assert_eq!(count.work.resumed_units, half.iter().filter(|line| !line.starts_with("nqueens")).count());
        assert!(count.work.resumed_units > 0 && count.work.resumed_units < count.work.units);
    }
    assert!(counter().count_by_column(&empty(11)).unwrap_err().to_string().contains("another problem"));
    assert!(merge(&[&path]).unwrap_err().to_string().contains("only parts"));
}

#[test]
fn a_series_resumes_its_finished_counts_too() {
    let folder = Folder::new();
    let count_both = |counter: &mut Counter| {
        counter.begin_series();
        let first = counter.count(&empty(10))?;
        counter.count(&empty(18))?;
        Ok::<_, Error>((first.work, counter.end_series()))
    };
    let counter = || Counter::new().automatic_journal(folder.0.path(), Duration::ZERO);
    let stop = Cancel::new();
    let second = |notice| {
        if matches!(notice, Notice::Journalling(path) if path.ends_with("n18-auto.journal")) {
            stop.cancel();
        }
    };
    assert_matches!(
        count_both(&mut counter().cancel_on(stop.clone()).on_notice(second)),
        Err(Error::Cancelled)
    );
    let (first, records) = count_both(&mut counter()).unwrap();
    assert!(
        first.resumed_units == first.units && records.len() == 2 && records.iter().all(|path| path.exists())
    );
    assert_eq!(counter().count(&empty(10)).unwrap().work.resumed_units, 0);
}

#[test]
fn the_same_work_is_resumed_whether_or_not_its_method_is_named() {
    let folder = Folder::new();
    let counter =
        |method| Counter::new().threads(1).method(method).automatic_journal(folder.0.path(), Duration::ZERO);
    for [first, second] in [[Method::Auto, Method::Split], [Method::Split, Method::Auto]] {
        assert!(stopping(counter(first), 0.2).count(&empty(18)).is_err());
        assert_eq!(counter(Method::Ring).count(&empty(18)).unwrap().work.resumed_units, 0);
        assert!(counter(second).count(&empty(18)).unwrap().work.resumed_units > 0);
    }
}

#[test]
fn an_audit_that_is_stopped_has_told_of_its_differences() {
    let folder = Folder::new();
    let text = folder.shard(&empty(18), "0/1");
    // The schedule starts from the last unit.
    let last =
        text.lines().skip(1).filter_map(|line| line.split(' ').next()?.parse::<usize>().ok()).max().unwrap();
    let kept: String =
        text.split_inclusive('\n').filter(|line| !line.starts_with(&format!("{last} "))).collect();
    let journals =
        Journals::read(&[folder.file("forged", kept + &record(&text, last, 1 << 70))], drop).unwrap();
    let stop = Cancel::new();
    let mut notices = vec![];
    let tell = |notice| {
        notices.push(notice);
        stop.cancel();
    };
    let all = Audit { sample: usize::MAX, ..Audit::default() };
    let outcome = Counter::new().threads(1).cancel_on(stop.clone()).on_notice(tell).audit(&journals, &all);
    let [Notice::Differs(difference), Notice::AuditStopped { checked, differing: 1, chosen }] = &notices[..]
    else {
        panic!("{notices:?}")
    };
    assert_matches!(outcome, Err(Error::Cancelled));
    assert!(difference.unit == last && (1..*chosen).contains(checked));
}

#[test]
fn a_switch_stays_thrown_when_its_flag_is_cleared() {
    let flag = Arc::new(AtomicBool::new(true));
    let cancel = Cancel::from(flag.clone());
    assert!(cancel.clone().is_cancelled());
    flag.store(false, Ordering::Relaxed);
    assert!(cancel.is_cancelled());
}

#[test]
fn planning_can_be_stopped() {
    let folder = Folder::new();
    let stop = Cancel::new();
    stop.cancel();
    let mut board = Board::new(32).unwrap();
    board.place(3, 7).unwrap();
    let path = folder.file("planned", "");
    assert_matches!(Counter::new().cancel_on(stop).journal(&path).count(&board), Err(Error::Cancelled));
    assert_eq!(fs::read_to_string(path).unwrap(), "");
}
