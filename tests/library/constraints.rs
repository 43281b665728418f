//! Seeded property tests: every way to count or find completions agrees with a brute-force search.

use crate::{count, empty, routes};
use fastrand::Rng;
use n_queens::{
    Audit, Board, Cancel, Counter, Error, Journals, Kernel, Layout, Lister, Method, Shard, Solutions, check,
    complete, complete_on, construct,
};
use std::assert_matches;

/// Knows only the rules.
fn brute_force(board: &Board, columns: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) {
    let row = columns.len();
    if row == board.size() {
        return found.push(columns.clone());
    }
    for column in 0..board.size() {
        let attacks = |r: usize, c: usize| {
            (r, c) != (row, column) && (r == row || c == column || r.abs_diff(row) == c.abs_diff(column))
        };
        if !columns.iter().enumerate().any(|(r, &c)| attacks(r, c))
            && !board.queens().any(|queen| attacks(queen.row, queen.column))
            && !board.blocked().any(|square| (square.row, square.column) == (row, column))
        {
            columns.push(column);
            brute_force(board, columns, found);
            columns.pop();
        }
    }
}

/// Returns the number of solutions.
fn check_everything(board: &Board) -> usize {
    let mut expected = vec![];
    brute_force(board, &mut vec![], &mut expected);
    for route in routes().into_iter().chain([(Method::Auto, Kernel::Auto)]) {
        assert_eq!(count(board, route), expected.len() as u128, "{route:?} on {board:?}");
    }
    let in_column = |column| expected.iter().filter(|columns| columns[0] == column).count() as u128;
    let (by_column, _) = Counter::new().method(Method::Split).count_by_column(board).unwrap();
    assert_eq!(by_column, Vec::from_iter((0..board.size()).map(in_column)), "{board:?}");
    assert_eq!(Solutions::new(board).collect::<Vec<_>>(), expected, "{board:?}");
    let one = complete(board, &Cancel::new()).unwrap();
    assert!(one.map_or(expected.is_empty(), |one| expected.contains(&one)), "{board:?}");
    expected.len()
}

/// A board that has a solution, of which `given` queens are placed.
fn solvable(n: usize, given: usize, blocked: usize, rng: &mut Rng) -> Board {
    let mut seed = empty(n);
    seed.place(rng.usize(..n), rng.usize(..n)).unwrap();
    let solution = complete(&seed, &Cancel::new()).unwrap().unwrap();
    let mut board = empty(n);
    let mut rows = Vec::from_iter(0..n);
    rng.shuffle(&mut rows);
    rows[..given].iter().for_each(|&row| board.place(row, solution[row]).unwrap());
    for (row, column) in (0..blocked)
        .map(|_| (rng.usize(..n), rng.usize(..n)))
        .filter(|&(row, column)| solution[row] != column)
    {
        board.block(row, column).unwrap();
    }
    board
}

#[test]
fn random_small_boards() {
    let mut rng = Rng::with_seed(1);
    let mut with_solutions = 0;
    for _ in 0..250 {
        let n = rng.usize(1..=10);
        let mut board = empty(n);
        (0..rng.usize(..3)).for_each(|_| board.place(rng.usize(..n), rng.usize(..n)).unwrap());
        (0..rng.usize(..=n * n / 3)).for_each(|_| board.block(rng.usize(..n), rng.usize(..n)).unwrap());
        if rng.usize(..8) == 0 {
            board.keep_white_rows(rng.u64(..1 << n)).unwrap();
        }
        with_solutions += usize::from(check_everything(&board) > 0);
    }
    assert!(with_solutions > 60, "only {with_solutions} boards had solutions");
}

#[test]
fn random_large_boards_with_many_given_queens() {
    let mut rng = Rng::with_seed(2);
    for n in [14, 17, 18, 19, 24, 27, 31, 32, 31, 32, 31, 32] {
        let board = solvable(n, n - rng.usize(9..=12), rng.usize(..2 * n), &mut rng);
        assert!(check_everything(&board) > 0);
    }
}

#[test]
fn the_fast_methods_agree_where_brute_force_is_too_slow() {
    let mut rng = Rng::with_seed(3);
    for (n, open) in [(15, 14), (18, 14), (21, 15), (26, 16), (31, 17), (32, 17)] {
        let board = solvable(n, n - open, n, &mut rng);
        let expected = Solutions::new(&board).count() as u128;
        for route in
            routes().into_iter().filter(|(method, _)| matches!(method, Method::Split | Method::Bitboard))
        {
            assert_eq!(count(&board, route), expected, "{route:?} on {board:?}");
        }
    }
}

#[test]
fn ordinary_boards_of_64_are_completed() {
    let mut rng = Rng::with_seed(4);
    for given in [0, 1, 8, 20, 30, 55, 64] {
        let board = solvable(64, given, 400, &mut rng);
        let columns = complete(&board, &Cancel::new()).unwrap().unwrap();
        assert_eq!(check(&columns), Ok(()));
        assert!(board.queens().all(|queen| columns[queen.row] == queen.column));
        assert!(board.blocked().all(|square| columns[square.row] != square.column));
    }
}

/// The last rows have one column too few between them.
fn crowded(n: usize, rows: usize) -> Board {
    let mut board = empty(n);
    (n - rows..n).for_each(|row| (rows - 1..n).for_each(|column| board.block(row, column).unwrap()));
    board
}

/// A search would not end.
#[test]
fn too_many_rows_for_their_columns_is_seen_without_a_search() {
    for board in [crowded(64, 30), crowded(32, 14), crowded(24, 3)] {
        assert_eq!(complete(&board, &Cancel::new()).unwrap(), None);
        assert_eq!(Solutions::new(&board).next(), None);
        assert_eq!(Lister::new(Layout::Columns).write(&board, &mut vec![]).unwrap(), 0);
        assert_eq!(count(&board, (Method::Auto, Kernel::Auto)), 0);
    }
    for method in [Method::Split, Method::Bitboard, Method::Flags] {
        assert_eq!(count(&crowded(32, 3), (method, Kernel::Auto)), 0);
        let file = tempfile::NamedTempFile::new().unwrap();
        let count = Counter::new().method(method).journal(file.path()).count(&crowded(22, 12)).unwrap();
        assert_eq!((count.total, count.work.method), (0, method));
    }
}

/// Each row keeps about this many squares, and one solution.
fn sparse(n: usize, squares: usize, rng: &mut Rng) -> Board {
    let solution = construct(n).unwrap().unwrap();
    let mut board = empty(n);
    for (row, column) in (0..n * n).map(|square| (square / n, square % n)) {
        if column != solution[row] && rng.usize(..n) >= squares {
            board.block(row, column).unwrap();
        }
    }
    board
}

#[test]
fn count_list_and_solve_agree_on_boards_up_to_64() {
    let mut rng = Rng::with_seed(6);
    let mut boards =
        Vec::from_iter([(33, 6), (40, 5), (47, 5), (64, 4)].map(|(n, squares)| sparse(n, squares, &mut rng)));
    boards.extend([(33, 16), (40, 19), (64, 22)].map(|(n, open)| solvable(n, n - open, 0, &mut rng)));
    let mut most = 0;
    for board in boards {
        let listed: Vec<_> = Solutions::new(&board).collect();
        assert!(listed.is_sorted_by(|a, b| a < b) && listed.iter().all(|columns| check(columns).is_ok()));
        assert_eq!(count(&board, (Method::Auto, Kernel::Auto)), listed.len() as u128, "{board}");
        assert_eq!(
            Lister::new(Layout::Columns).threads(3).write(&board, &mut vec![]).unwrap(),
            listed.len() as u64
        );
        let [one, many] =
            [1, 5].map(|threads| complete_on(&board, threads, &Cancel::new()).unwrap().unwrap());
        assert!(one == many && listed.contains(&one), "{board}");
        most = most.max(listed.len());
        let refusal = Counter::new().method(Method::Split).count(&board).unwrap_err();
        assert!(refusal.to_string().contains("use tightest"), "{refusal}");
    }
    assert!(most > 2048, "no list was too long to be sorted whole: {most}");
}

/// The search for one solution hands on what it has not seen. If it lost any of that, it would miss the last.
#[test]
fn a_board_is_solved_until_its_last_solution_is_blocked() {
    let mut rng = Rng::with_seed(7);
    let mut board = sparse(40, 6, &mut rng);
    while let Some(columns) = complete(&board, &Cancel::new()).unwrap() {
        let row = rng.usize(..40);
        board.block(row, columns[row]).unwrap();
    }
    assert_eq!(count(&board, (Method::Auto, Kernel::Auto)), 0);
}

#[test]
fn a_large_board_is_journalled_and_audited() {
    let board = solvable(64, 42, 300, &mut Rng::with_seed(8));
    let folder = tempfile::tempdir().unwrap();
    for index in 0..2 {
        let mut counter = Counter::new().journal(folder.path().join(index.to_string()));
        counter.count_shard(&board, Shard::new(index, 2).unwrap()).unwrap();
    }
    let journals = Journals::read(&[folder.path()], drop).unwrap();
    assert_eq!(journals.total().unwrap().unwrap().0, Solutions::new(&board).count() as u128);
    let report = Counter::new().audit(&journals, &Audit { sample: usize::MAX, ..Audit::default() }).unwrap();
    assert!(report.checked == journals.units() && report.differences.is_empty());
}

/// A count that was begun in shards must keep its method.
#[test]
fn auto_picks_the_tightest_method_for_a_sparse_board_but_not_for_its_shards() {
    let board = sparse(32, 7, &mut Rng::with_seed(9));
    assert_eq!(Counter::new().count(&board).unwrap().work.method, Method::Tightest);
    let folder = tempfile::tempdir().unwrap();
    let mut counter = Counter::new().journal(folder.path().join("journal"));
    assert_eq!(counter.count_shard(&board, Shard::new(999, 1000).unwrap()).unwrap().method, Method::Bitboard);
}

#[test]
fn auto_searches_a_full_board_and_splits_an_empty_one() {
    let mut rng = Rng::with_seed(5);
    let stop = Cancel::new();
    let method = |board: &Board| Counter::new().count(board).unwrap().work.method;
    assert_eq!(method(&solvable(32, 24, 0, &mut rng)), Method::Bitboard);
    assert_eq!(method(&solvable(16, 1, 0, &mut rng)), Method::Split);
    stop.cancel();
    assert_matches!(complete(&empty(8), &stop), Err(Error::Cancelled));
}
