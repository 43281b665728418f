//! The runner's promises: progress, cancellation, errors and estimates.

use crate::{empty, routes};
use n_queens::{Board, Cancel, Counter, Error, Method, Shard};
use std::assert_matches;
use std::time::Duration;

#[test]
fn progress_rises_to_one() {
    let mut fractions = vec![];
    Counter::new()
        .threads(2)
        .on_progress(|progress| fractions.push(progress.fraction))
        .count(&empty(16))
        .unwrap();
    assert!(fractions.len() > 2 && fractions.is_sorted() && fractions[0] >= 0.0);
    assert!((fractions[fractions.len() - 1] - 1.0).abs() < 1e-9);
}

#[test]
fn a_single_long_unit_reports_progress_on_the_way() {
    let mut board = empty(26);
    let mut fractions = vec![];
    board.keep_white_rows(0x1f26d8f).unwrap();
    Counter::new().on_progress(|progress| fractions.push(progress.fraction)).count(&board).unwrap();
    assert!(
        fractions.is_sorted() && fractions.iter().any(|fraction| (0.3..0.7).contains(fraction)),
        "{fractions:?}"
    );
}

#[test]
fn a_count_of_years_can_be_cancelled() {
    for (method, kernel) in routes() {
        let stop = Cancel::new();
        let counter = Counter::new().method(method).kernel(kernel).cancel_on(stop.clone());
        let outcome = counter.on_progress(|_| stop.cancel()).count(&empty(28));
        assert_matches!(outcome, Err(Error::Cancelled), "{method}, {kernel}");
    }
}

#[test]
#[should_panic = "from the callback"]
fn a_panic_in_a_callback_stops_the_workers() {
    let _ = Counter::new().on_progress(|_| panic!("from the callback")).count(&empty(26));
}

#[test]
fn the_global_pool_is_left_alone() {
    assert_eq!(Counter::new().threads(3).count(&empty(14)).unwrap().total, 365_596);
    assert!(rayon::ThreadPoolBuilder::new().num_threads(1).build_global().is_ok());
}

#[test]
fn requests_out_of_range_are_refused() {
    assert_matches!(n_queens::count(33), Err(Error::TooLarge { n: 33, max: 32 }));
    assert_matches!(n_queens::count(usize::MAX), Err(Error::TooLarge { max: 32, .. }));
    assert_matches!(Board::new(65), Err(Error::TooLarge { max: 64, .. }));
    let mut board = empty(8);
    let refused = [
        board.place(8, 0),
        board.block(0, 8),
        board.keep_white_rows(0x100),
        Counter::new().threads(0).count(&board).map(drop),
        Counter::new().count_shard(&board, Shard::new(0, 2).unwrap()).map(drop),
        Shard::new(2, 2).map(drop),
        board.place(0, 0).and_then(|()| Counter::new().count_classes(&board).map(drop)),
    ];
    assert!(refused.iter().all(|outcome| matches!(outcome, Err(Error::Invalid(_)))), "{refused:?}");
}

#[test]
fn estimates_sample_long_counts_and_run_short_ones() {
    let estimate = |n| Counter::new().threads(2).estimate(&empty(n), Duration::from_millis(100)).unwrap();
    let short = estimate(10);
    let long = estimate(21);
    let longer = estimate(25);
    assert!(short.samples == 0 && short.relative_error == 0.0);
    for estimate in [long, longer] {
        assert!(estimate.samples >= 12 && estimate.core_seconds > 0.0 && estimate.relative_error.is_finite());
    }
}

#[test]
fn a_counter_moves_to_another_thread_with_its_callbacks() {
    let (sender, fractions) = std::sync::mpsc::channel();
    let mut counter = Counter::new().on_progress(move |progress| sender.send(progress.fraction).unwrap());
    assert_eq!(std::thread::spawn(move || counter.count(&empty(10))).join().unwrap().unwrap().total, 724);
    assert!(fractions.iter().last().is_some_and(|last| last > 0.999));
}

#[test]
fn units_are_counted_by_number_and_added_up_with_checks() {
    for method in [Method::Ring, Method::Split, Method::Bitboard, Method::Tightest, Method::Flags] {
        let units = n_queens::Units::new(&empty(10), method).unwrap();
        let mut counter = units.counter(n_queens::Kernel::Auto).unwrap();
        let mut sums: Vec<u128> = (0..units.len()).rev().map(|unit| counter.count(unit).unwrap()).collect();
        assert_eq!(units.total(sums.clone()).unwrap().0, 724);
        assert_matches!(counter.count(units.len()), Err(Error::Invalid(_)));
        assert_matches!(units.total(sums[1..].to_vec()), Err(Error::Invalid(_)));
        sums[0] += 24;
        assert_matches!(units.total(sums), Err(Error::CheckFailed(_)));
    }
}

#[test]
fn a_journal_names_the_threads_that_fitted_in_memory() {
    let file = tempfile::NamedTempFile::new().unwrap();
    Counter::new()
        .method(Method::Split)
        .threads(8)
        .memory_limit(1)
        .journal(file.path())
        .count(&empty(12))
        .unwrap();
    assert!(std::fs::read_to_string(file.path()).unwrap().contains(" threads=1 "));
}
