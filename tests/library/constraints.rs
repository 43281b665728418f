//! Seeded property tests: every way to count or find completions agrees with a brute-force search.

use crate::{count, empty, routes};
use fastrand::Rng;
use n_queens::{Board, Cancel, Counter, Error, Kernel, Method, Solutions, check, complete};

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
    let (mut board, mut rows) = (empty(n), Vec::from_iter(0..n));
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
    let (mut rng, mut with_solutions) = (Rng::with_seed(1), 0);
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

#[test]
fn too_many_rows_for_their_columns_is_seen_without_a_search() {
    let mut board = empty(64);
    (0..30).for_each(|row| (29..64).for_each(|column| board.block(row, column).unwrap()));
    assert_eq!(complete(&board, &Cancel::new()).unwrap(), None);
}

#[test]
fn auto_searches_a_full_board_and_splits_an_empty_one() {
    let (mut rng, stop) = (Rng::with_seed(5), Cancel::new());
    let method = |board: &Board| Counter::new().count(board).unwrap().work.method;
    assert_eq!(method(&solvable(32, 24, 0, &mut rng)), Method::Bitboard);
    assert_eq!(method(&solvable(16, 1, 0, &mut rng)), Method::Split);
    stop.cancel();
    assert!(matches!(complete(&empty(8), &stop), Err(Error::Cancelled)));
}
