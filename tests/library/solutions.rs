//! Listing, constructing and checking.

use crate::{TOTALS, empty};
use n_queens::{Error, Flaw, Layout, Lister, Solutions, Square, check, check_text, construct};
use std::assert_matches;

fn list(lister: Lister, n: usize) -> String {
    let mut text = vec![];
    lister.write(&empty(n), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn as_lines(solutions: impl Iterator<Item = Vec<usize>>) -> String {
    solutions
        .map(|columns| columns.iter().map(usize::to_string).collect::<Vec<_>>().join(" ") + "\n")
        .collect()
}

#[test]
fn lists_are_complete_sound_and_in_order() {
    for (n, &total) in TOTALS[..=12].iter().enumerate() {
        let all: Vec<_> = Solutions::new(&empty(n)).collect();
        assert_eq!(all.len() as u128, total);
        assert!(all.is_sorted_by(|a, b| a < b) && all.iter().all(|columns| check(columns).is_ok()));
        for threads in [1, 2, 7] {
            assert_eq!(list(Lister::new(Layout::Columns).threads(threads), n), as_lines(all.iter().cloned()));
        }
    }
    // OEIS A141843.
    assert_eq!(Solutions::new(&empty(12)).next().unwrap(), [0, 2, 4, 7, 9, 11, 5, 10, 1, 6, 8, 3]);
}

#[test]
fn unique_lists_hold_the_least_of_each_class() {
    for (n, classes) in [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787].into_iter().enumerate() {
        let least = |mut image: Vec<usize>| {
            let mut images = vec![];
            for _ in 0..4 {
                image =
                    (0..n).map(|column| n - 1 - image.iter().position(|&c| c == column).unwrap()).collect();
                images.extend([image.clone(), image.iter().rev().copied().collect()]);
            }
            images.into_iter().min().unwrap()
        };
        let expected = std::collections::BTreeSet::from_iter(Solutions::new(&empty(n)).map(least));
        assert_eq!(expected.len(), classes);
        assert!(Solutions::unique(&empty(n)).unwrap().eq(expected.iter().cloned()));
        assert_eq!(list(Lister::new(Layout::Columns).unique(true), n), as_lines(expected.into_iter()));
    }
}

#[test]
fn a_limit_keeps_the_first_solutions_in_every_layout() {
    for (n, limit, threads) in [(4, 0, 2), (8, 1, 1), (13, 5000, 3), (22, 3, 2)] {
        let lister = |layout| Lister::new(layout).limit(limit).threads(threads);
        assert_eq!(
            list(lister(Layout::Columns), n),
            as_lines(Solutions::new(&empty(n)).take(limit as usize))
        );
        for layout in [Layout::Board, Layout::Columns, Layout::Json] {
            let is_empty_text = limit == 0 && layout != Layout::Json;
            assert_eq!(
                check_text(list(lister(layout), n).as_bytes()).ok(),
                (!is_empty_text).then_some(limit)
            );
        }
    }
}

#[test]
fn layouts_are_exact() {
    assert_eq!(list(Lister::new(Layout::Board), 4), ".Q..\n...Q\nQ...\n..Q.\n\n..Q.\nQ...\n...Q\n.Q..\n");
    let json = [0, 1, 3, 4].map(|n| list(Lister::new(Layout::Json), n));
    let four = r#"[[".Q..","...Q","Q...","..Q."],["..Q.","Q...","...Q",".Q.."]]"#;
    assert_eq!(json.each_ref().map(|text| text.trim_end()), ["[[]]", r#"[["Q"]]"#, "[]", four]);
}

#[test]
fn the_formula_solves_every_size_that_has_a_solution() {
    for n in (0..600).chain(100_000..100_006) {
        match construct(n).unwrap() {
            Some(columns) => assert_eq!((columns.len(), check(&columns)), (n, Ok(()))),
            None => assert!(n == 2 || n == 3),
        }
    }
    assert_matches!(construct(10_000_001), Err(Error::TooLarge { .. }));
}

#[test]
fn check_names_the_first_flaw() {
    let at = |row, column| Square { row, column };
    assert_eq!(check(&[1, 3, 0, 4, 2]), Err(Flaw::Attack(at(0, 1), at(3, 4))));
    assert_eq!(check(&[1, 3, 1, 2]), Err(Flaw::Attack(at(0, 1), at(2, 1))));
    assert_eq!(check(&[1, 0]), Err(Flaw::Attack(at(0, 1), at(1, 0))));
    assert_eq!(check(&[2, 4, 1, 3]), Err(Flaw::OffBoard(at(1, 4))));
    let flaw = |text: &str| match check_text(text.as_bytes()) {
        Err(Error::NoSolution { number, flaw }) => (number, flaw),
        other => panic!("{text}: {other:?}"),
    };
    assert_eq!(flaw("1 3 0 2\n0 1\n"), (2, Flaw::Attack(at(0, 0), at(1, 1))));
    assert_eq!(flaw("Q.Q\n...\n...\n"), (1, Flaw::Attack(at(0, 0), at(0, 2))));
    assert_eq!(flaw(r#"[["Q"],["Q.",".."]]"#), (2, Flaw::EmptyRow(1)));
}
