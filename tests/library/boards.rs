//! The text form of a board.

use crate::empty;
use n_queens::{Board, Error, Square};

#[test]
fn a_grid_reads_the_same_however_it_is_typed() {
    let mut expected = empty(4);
    expected.place(0, 1).and(expected.block(2, 3)).unwrap();
    let texts = [
        ".Q..\n....\n...x\n....\n",
        ".q..\r\n....\r\n...X\r\n....",
        "```text\n.Q..\n....\n...x\n....\n```",
        ".Q..\r....\r...x\r....\r",
        "\u{feff}\n\n# a comment\n . Q . . \n.\t.\t.\t.\n  # another\n.,.,.,x,\n. , . , . , .\n,,,\n\n",
        "\".\";\"Q\";\".\";\".\"\n….\n…x\n.\u{a0}.\u{a0}.\u{a0}.",
    ];
    texts.iter().for_each(|text| assert_eq!(text.parse::<Board>().unwrap(), expected, "{text:?}"));
}

#[test]
fn a_bad_grid_is_refused_at_its_line_and_column() {
    let wide = ".".repeat(65);
    let cases = [
        ("...\n.?.\n...", 2, 2, "unknown character '?'"),
        ("# c\n...\n..\n...", 3, 3, "has 2 cells"),
        ("...\n. . . .\n...", 2, 7, "more cells"),
        ("...\n...\n", 2, 1, "not square"),
        ("..\n..\n..", 3, 1, "not square"),
        ("# nothing\n", 1, 1, "no grid"),
        (&wide, 1, 65, "too large"),
    ];
    for (text, expected_line, expected_column, words) in cases {
        let Err(Error::Syntax { line, column, reason }) = text.parse::<Board>() else {
            panic!("{text:?} was accepted")
        };
        assert!(
            (line, column) == (expected_line, expected_column) && reason.contains(words),
            "{line}:{column} {reason}"
        );
    }
}

#[test]
fn the_first_attacking_pair_of_given_queens_is_named() {
    let board: Board = "Q...\n..Q.\n....\n..QQ".parse().unwrap();
    assert_eq!(board.conflict(), Some([Square { row: 1, column: 2 }, Square { row: 3, column: 2 }]));
    assert_eq!("Q..\n..Q\n...".parse::<Board>().unwrap().conflict(), None);
}
