//! Published values, by every method and kernel.

use crate::{TOTALS, count, empty, routes};
use n_queens::{Counter, Error, Kernel, Method, Standing};

/// The scripts that emulate a CPU name its kernels, so that a missing one fails instead of going untested.
#[test]
fn the_kernels_under_test_are_those_of_this_cpu() {
    let available: Vec<String> = Kernel::available().iter().map(Kernel::to_string).collect();
    println!("testing the kernels {available:?}");
    if let Ok(expected) = std::env::var("NQUEENS_EXPECTED_KERNELS") {
        assert_eq!(available.join(","), expected);
    }
    for kernel in [Kernel::Avx512, Kernel::Avx2, Kernel::Neon, Kernel::Portable] {
        match Counter::new().kernel(kernel).count(&empty(8)) {
            Ok(count) => assert!(count.work.kernel == kernel && available.contains(&kernel.to_string())),
            Err(error) => assert!(
                matches!(error, Error::KernelUnavailable(_)) && !available.contains(&kernel.to_string())
            ),
        }
    }
}

#[test]
fn every_route_gives_the_published_totals_on_any_number_of_threads() {
    for (method, kernel) in routes() {
        let largest = match method {
            Method::Split => 16,
            Method::Bitboard => 13,
            _ => 10,
        };
        for (n, threads) in (0..=largest).flat_map(|n| [1, 2, 3, 7, 64].map(|threads| (n, threads))) {
            let count = Counter::new().method(method).kernel(kernel).threads(threads).count(&empty(n));
            let count = count
                .unwrap_or_else(|error| panic!("{method}, {kernel}, n = {n}, {threads} threads: {error}"));
            assert_eq!(
                (count.total, count.standing, count.work.method),
                (TOTALS[n], Standing::Confirmed, method)
            );
        }
    }
}

/// Small enough to run under emulation.
#[test]
fn every_kernel_counts() {
    for kernel in Kernel::available() {
        assert_eq!([14, 15].map(|n| count(&empty(n), (Method::Split, kernel))), TOTALS[14..=15]);
        assert_eq!([11, 12].map(|n| count(&empty(n), (Method::Bitboard, kernel))), TOTALS[11..=12]);
        // Masks too wide for 16-bit lanes: some queens of one solution are given.
        let mut board = empty(22);
        let solution = n_queens::construct(22).unwrap().unwrap();
        (3..13).for_each(|row| board.place(row, solution[row]).unwrap());
        let counts = [Method::Split, Method::Bitboard].map(|method| count(&board, (method, kernel)));
        assert_eq!(counts, [n_queens::Solutions::new(&board).count() as u128; 2]);
    }
}

#[test]
fn larger_totals_match() {
    for kernel in Kernel::available() {
        assert_eq!([17, 18].map(|n| count(&empty(n), (Method::Split, kernel))), TOTALS[17..=18]);
        assert_eq!([14, 15].map(|n| count(&empty(n), (Method::Bitboard, kernel))), TOTALS[14..=15]);
    }
}

#[test]
#[ignore = "slow: scripts/slow-tests.sh runs it"]
fn the_largest_totals_in_reach_match() {
    assert_eq!([19, 20, 21, 22].map(|n| n_queens::count(n).unwrap()), TOTALS[19..]);
    assert_eq!(count(&empty(20), (Method::Ring, Kernel::Auto)), TOTALS[20]);
    assert_eq!([16, 17, 18, 19].map(|n| count(&empty(n), (Method::Bitboard, Kernel::Auto))), TOTALS[16..=19]);
}

/// The values come from a separate program that visits one leaf at a time. They are not published ones.
fn check_row_sets(kernels: &[Kernel], cases: &[(usize, u64, u128)]) {
    for (&(n, rows, solutions), &kernel) in
        cases.iter().flat_map(|case| kernels.iter().map(move |kernel| (case, kernel)))
    {
        let mut board = empty(n);
        board.keep_white_rows(rows).unwrap();
        assert_eq!(count(&board, (Method::Auto, kernel)), solutions, "n = {n}, rows {rows:x}, {kernel}");
    }
}

#[test]
fn row_sets_match() {
    let cases = [
        (13, 0x191e, 130),
        (16, 0x6cb1, 4126),
        (22, 0x1ed920, 1120785),
        (23, 0x6b5198, 34613144),
        (24, 0x81fad1, 200655069),
        (24, 0x9f8fc7, 675762),
    ];
    check_row_sets(&Kernel::available(), &cases);
}

#[test]
fn larger_row_sets_match() {
    check_row_sets(
        &[Kernel::Auto],
        &[(25, 0x18d16ad, 1387928920), (26, 0x1d2b609, 3526380565), (26, 0x1f26d8f, 684573353)],
    );
}

#[test]
#[ignore = "slow: scripts/slow-tests.sh runs it"]
fn the_largest_row_sets_match() {
    let cases = [
        (27, 0x1273678, 33235149536),
        (28, 0x5bf5822, 43574442776),
        (28, 0xcef1e07, 56811680571),
        (29, 0x1908e7f4, 665234541522),
        (30, 0xa198e57, 2050626172838),
        (28, 0x7c2cf3f, 2011145141),
        (28, 0xf778fb9, 239161),
        (30, 0x16b7e43b, 503551687923),
        (30, 0x3f17bb63, 3381664927),
    ];
    check_row_sets(&[Kernel::Auto], &cases);
}

#[test]
fn classes_match() {
    // OEIS A002562. The counter itself compares the half and quarter turns with theirs.
    let classes = [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053, 1846955, 11977939];
    let found: Vec<_> =
        (0..classes.len()).map(|n| Counter::new().count_classes(&empty(n)).unwrap()).collect();
    assert_eq!(found.iter().map(|found| found.classes).collect::<Vec<_>>(), classes);
    assert_eq!((found[17].half_turn, found[17].quarter_turn), (8152, 128));
}

#[test]
fn counts_by_column_match() {
    // OEIS A059963.
    for (method, kernel) in routes() {
        let by_column =
            |n| Counter::new().method(method).kernel(kernel).count_by_column(&empty(n)).unwrap().0;
        assert_eq!(by_column(8), [4, 8, 16, 18, 18, 16, 8, 4]);
        assert_eq!(by_column(11), [96, 219, 209, 295, 346, 350, 346, 295, 209, 219, 96]);
        assert_eq!((by_column(0), by_column(1)), (vec![], vec![1]));
    }
}

#[test]
fn the_ring_gives_the_published_totals_of_even_boards() {
    for (kernel, n) in
        Kernel::available().into_iter().flat_map(|kernel| (0..=16).step_by(2).map(move |n| (kernel, n)))
    {
        let count =
            Counter::new().method(Method::Ring).kernel(kernel).threads(1 + n % 3).count(&empty(n)).unwrap();
        assert_eq!((count.total, count.work.method), (TOTALS[n], Method::Ring), "{kernel}, n = {n}");
    }
    assert_eq!(count(&empty(18), (Method::Ring, Kernel::Auto)), TOTALS[18]);
    assert_eq!(Counter::new().method(Method::Ring).count_classes(&empty(12)).unwrap().classes, 1787);
}

#[test]
fn one_term_is_shared_among_threads() {
    let mut board = empty(26);
    board.keep_white_rows(0x30fe6b5).unwrap();
    let started = std::sync::Arc::new(std::sync::atomic::AtomicUsize::new(0));
    let counted = started.clone();
    let count_start = move |_| _ = counted.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    let count = Counter::new().threads(3).on_thread_start(count_start).count(&board).unwrap();
    assert_eq!((count.total, count.work.units), (263_023_404, 1));
    assert_eq!(started.load(std::sync::atomic::Ordering::Relaxed), 3);
}
