//! Solutions as other programs print them.

use crate::empty;
use n_queens::{Board, Error, Flaw, Solutions, Square, check, check_distinct, check_text, construct};

type Printer = Box<dyn Fn(&[usize]) -> String>;

fn joined(items: impl Iterator<Item = String>, between: &str) -> String {
    items.collect::<Vec<_>>().join(between)
}

/// In `row`, N stands for the rank and C for the cells.
fn grid(cells: [&'static str; 3], row: &'static str, [before, between, after]: [&'static str; 3]) -> Printer {
    let [queen, free, gap] = cells;
    Box::new(move |columns| {
        let n = columns.len();
        let line = |(number, &column): (usize, &usize)| {
            let cells = joined((0..n).map(|cell| if cell == column { queen } else { free }.into()), gap);
            row.replace('N', &(n - number).to_string()).replace('C', &cells)
        };
        let letters = joined(('a'..).take(n).map(String::from), " ");
        let numbers = joined((0..n).map(|column| column.to_string()), " ");
        let text = format!("{before}{}{after}", joined(columns.iter().enumerate().map(line), between));
        text.replace("LETTERS", &letters)
            .replace("NUMBERS", &numbers)
            .replace("RULE", &("+---".repeat(n) + "+"))
    })
}

/// In `item`, R and C stand for the row and the column.
fn list(origin: usize, item: &'static str, [before, between, after]: [&'static str; 3]) -> Printer {
    Box::new(move |columns| {
        let item = |(row, column): (usize, &usize)| {
            item.replace('R', &(row + origin).to_string()).replace('C', &(column + origin).to_string())
        };
        format!("{before}{}{after}", joined(columns.iter().enumerate().map(item), between))
    })
}

fn printers() -> Vec<Printer> {
    const LINES: [&str; 3] = ["", "\n", "\n"];
    let mut all = vec![
        grid(["Q", ".", ""], "C", LINES),
        grid(["q", "x", " "], " C ", ["\u{feff}# mine\r\n", "\r\n", "\r\n\r\n"]),
        grid(
            ["Q", "_", " "],
            "C",
            ["Solution 0, time = 0.002 s\n", "\n", "\n\nStatistics\n  conflicts: 5\n"],
        ),
        grid(["Q", "-", " "], "C", ["=== Solution #1 ===\n", "\r", "\r==========\r"]),
        grid(["1", "0", " "], "C", LINES),
        grid(["1", "0", ""], "C", LINES),
        grid(["♛\u{fe0f}", "·", " "], "C", LINES),
        grid(["👑", "⬛", ""], "C", LINES),
        grid(["X", "O", " "], "C", LINES),
        grid(["*", "-", ""], "C", LINES),
        grid([" Q ", "   ", "|"], "|C|", ["RULE\n", "\nRULE\n", "\nRULE\n"]),
        grid([" ♕ ", "   ", "│"], "N │C│", ["┌───┬───┐\n", "\n├───┼───┤\n", "\n└───┴───┘\n LETTERS\n"]),
        grid(["Q", "_", "|"], "|C|", LINES),
        grid(["Q", ".", " | "], "C", LINES),
        grid(["[Q]", "[ ]", ""], "C", LINES),
        grid(["Q", ".", " "], "N  C  N", ["  NUMBERS\n", "\n", "\n  NUMBERS\n"]),
        grid(["Q", ".", " "], "Row N: C", LINES),
        grid(["Q", ".", ""], "\"C\"", ["[[", ",", "]]\n"]),
        grid(["\\u265b", ".", ""], "    \"C\"", ["[\n  [\n", ",\n", "\n  ]\n]\n"]),
        grid(["Q", ".", ""], "'C'", ["[", ", ", "]\n"]),
        grid(["'Q'", "' '", ", "], "[C]", LINES),
        grid(["'Q'", "0", ", "], "[C]", ["[", ", ", "]\n"]),
        grid(["1.", "0.", " "], "[C]", ["[", "\n ", "]\n"]),
        grid(["True", "False", ", "], "[C]", LINES),
        grid(["Q", ".", " "], "[C]", LINES),
    ];
    for origin in [0, 1] {
        all.extend([
            list(origin, "C", ["", " ", "\n"]),
            list(origin, "C", ["", "\t", "\t\n"]),
            list(origin, "\"C\"", ["", ";", "\n"]),
            list(origin, "C", ["", "", "\n"]),
            list(origin, "C", ["(", ", ", ")\n"]),
            list(origin, "C", ["[", " ", "] "]),
            list(origin, "C", ["[\n ", ",\n ", "\n]\n"]),
            list(origin, "C", ["q = [", ", ", "];\n----------\n"]),
            list(origin, "C", ["Qs = [", ",", "] ? ;\nfalse.\n"]),
            list(origin, "C", ["Solution 7: ", " ", "\nn = 8, 92 solutions in 0.1 s\n"]),
            list(origin, "C", ["12) ", " ", "\n"]),
            list(origin, "C", ["#3: ", " ", "\n"]),
            list(
                origin,
                "queen(R,C)",
                ["clingo version 5.6.2\nSolving...\nAnswer: 1\n", " ", "\nSATISFIABLE\nModels : 1+\n"],
            ),
            list(origin, "q(R, C).", ["", "\n", "\n\n"]),
            list(origin, "(R, C)", ["[", ", ", "]\n"]),
            list(origin, "R C", ["", "\n", "\n"]),
            list(origin, "C", ["q1,q2,q3,q4\n", ",", "\n"]),
            list(origin, "R: C", ["{", ", ", "}\n"]),
        ]);
    }
    all.push(Box::new(|columns| {
        let square = |(row, &column): (usize, &usize)| {
            format!("{}{}", char::from(b'a' + column as u8), columns.len() - row)
        };
        joined(columns.iter().enumerate().rev().map(square), " ") + "\n"
    }));
    all.push(Box::new(|columns| {
        let free = |squares: usize| if squares == 0 { String::new() } else { squares.to_string() };
        joined(
            columns.iter().map(|&column| format!("{}Q{}", free(column), free(columns.len() - 1 - column))),
            "/",
        ) + " w - - 0 1\n"
    }));
    all
}

#[test]
fn every_form_gives_the_same_solutions() {
    for print in printers() {
        for n in 4..=7 {
            let solutions: Vec<_> = Solutions::new(&empty(n)).collect();
            let plain = joined(solutions.iter().map(|columns| format!("{columns:?}\n")), "");
            let text = joined(solutions.iter().map(|columns| print(columns)), "") + "\n" + &plain;
            let checked =
                check_distinct(text.as_bytes()).unwrap_or_else(|error| panic!("{error} in\n{text}"));
            assert_eq!([checked.valid, 2 * checked.distinct], [2 * solutions.len() as u64; 2], "{text}");
        }
    }
}

#[test]
fn no_form_hides_a_moved_queen_or_a_lost_row() {
    let mut rng = fastrand::Rng::with_seed(1);
    for print in printers() {
        for _ in 0..40 {
            let good = construct(rng.usize(4..=8)).unwrap().unwrap();
            let mut bad = good.clone();
            let [a, b] = [(); 2].map(|()| rng.usize(..good.len()));
            if rng.bool() {
                bad.swap(a, b)
            } else {
                bad[a] = b
            }
            let text = print(&good) + &print(&bad) + &print(&good);
            assert_eq!(check_text(text.as_bytes()).is_ok(), check(&bad).is_ok(), "{text}");
        }
        let text = print(&[2, 4, 1, 7, 0, 6, 3, 5]);
        let lines: Vec<&str> = text.lines().collect();
        for lost in (0..lines.len()).filter(|&line| lines.len() >= 8 && lines[line].contains(['Q', '♛', '♕']))
        {
            let rest = [&lines[..lost], &lines[lost + 1..]].concat().join("\n");
            assert!(check_text((text.clone() + &rest).as_bytes()).is_err(), "{rest}");
        }
    }
}

#[test]
fn a_title_never_hides_a_damaged_board() {
    let damaged = [
        "1 3 zero 2",
        "1 3 O 2",
        "1 3 -1 2",
        "[1, 3, -1, 2]",
        "[1, 3, None, 2]",
        "Solution 2: 1 3",
        "Solution 2: 3",
        "Solution 2:",
        "Solution 2 1 3 0 0",
        "Solution 2:\nSolution 3:\n1 3 0 2",
        "q = [1, 3, 0",
        "q = 1 3",
        "found queen(1,2) queen(2,4)",
        ". K . .\n. . . K\nK . . .\n. . K .",
        ".Q..\n...Q\nand then\nQ...\n..Q.",
        ".Q.. oops\n...Q\nQ...\n..Q.",
        "_ _ _ _\n_ _ _ _\n_ _ _ _\n_ _ _ _",
        "0 0 0 0",
        "0 1 2 3",
        "1Q2/3Q/Q3/2K1",
        "1Q2/3Q/Q3",
        "a2 b4 c1 d9",
        "[[1,3,0,2]] 0",
        "[[\"Q.\"]]",
        "[[\"\"],[]]x",
        "{\"solution\": [1, 3, 0, 0]}",
        "7",
        "a1 a2 a3 a4",
        "#REF!,3,0,2",
        "[[[0]]]",
    ];
    for text in damaged.map(|damaged| format!("2 0 3 1\n{damaged}\n")) {
        assert!(check_text(text.as_bytes()).is_err(), "{text}");
    }
    assert_eq!(check_text(&b"2 0 3 1\n1 3 0 2\n2\n"[..]).unwrap(), 2);
}

#[test]
fn flaws_are_named_by_the_reading_that_was_meant() {
    let at = |row, column| Square { row, column };
    let flaw = |text: &str| match check_text(text.as_bytes()) {
        Err(Error::NoSolution { flaw, .. }) => flaw,
        other => panic!("{text}: {other:?}"),
    };
    assert_eq!(flaw("0 1 0 0\n0 0 0 1\n0 0 0 0\n0 0 1 0"), Flaw::EmptyRow(2));
    assert_eq!(flaw("_ Q _ _\n_ _ _ Q\n_ _ _ _\n_ _ Q _"), Flaw::EmptyRow(2));
    assert_eq!(flaw("2 4 3 1"), Flaw::Attack(at(1, 3), at(2, 2)));
    assert_eq!(flaw("0 0 0 0\n1 3 0 2"), Flaw::Attack(at(0, 0), at(1, 0)));
    assert_eq!(flaw("1 4 0 2"), Flaw::OffBoard(at(1, 4)));
    for (text, readings) in
        [("1 4 0 2", ["from 0", "from 1"]), ("1 1", ["square", "columns"]), ("92", ["count", "board"])]
    {
        let message = check_text(text.as_bytes()).unwrap_err().to_string();
        assert!(readings.iter().all(|reading| message.contains(reading)), "{message}");
    }
}

#[test]
fn long_lines_are_read_in_pieces() {
    let solution = construct(30_000).unwrap().unwrap();
    let many = format!("all = {:?}", vec![[".Q..", "...Q", "Q...", "..Q."]; 9000]);
    for (text, valid) in
        [(format!("{solution:?}"), 1), (list(1, "C", ["", " ", ""])(&solution), 1), (many, 9000)]
    {
        let checked = check_distinct(std::io::BufReader::with_capacity(999, text.as_bytes())).unwrap();
        assert_eq!((checked.valid, checked.distinct), (valid, 1));
        assert!(check_text(&text.as_bytes()[..text.len() - 9]).is_err());
    }
}

#[test]
fn a_board_to_complete_is_read_by_the_same_rules() {
    let expected: Board = "....\n...Q\n....\n....".parse().unwrap();
    let texts = [
        "My puzzle:\n_ _ _ _\n_ _ _ Q\n_ _ _ _\n_ _ _ _",
        "0 0 0 0\n0 0 0 1\n0 0 0 0\n0 0 0 0",
        "4/3Q/4/4 w - - 0 1",
        "['....', '...♛', '....', '....']",
        "+-+-+-+-+\n| | | | |\n| | | |Q|\n| | | | |\n| | | | |\n+-+-+-+-+",
        " _ _ _ _\n|_|_|_|_|\n|_|_|_|Q|\n|_|_|_|_|\n|_|_|_|_|",
        "---------\n| . . . . |\n| . . . Q |\n| . . . . |\n| . . . . |\n---------",
    ];
    texts.iter().for_each(|text| assert_eq!(text.parse::<Board>().expect(text), expected, "{text}"));
    let solved: Board = ".Q..\n...Q\nQ...\n..Q.".parse().unwrap();
    ["2 4 1 3", "a2 b4 c1 d3"].iter().for_each(|text| assert_eq!(text.parse::<Board>().unwrap(), solved));
    for (text, words) in [
        ("queen(1,2) queen(3,5)", "from 0 or from 1"),
        ("*.\n..", "may be a queen"),
        ("Q\nQ", "more than one"),
    ] {
        assert!(text.parse::<Board>().unwrap_err().to_string().contains(words), "{text}");
    }
}

#[test]
fn a_board_reads_back_what_it_displays() {
    let text = "xxxx\n.Q..\n...x\nQ...\n";
    assert_eq!(text.parse::<Board>().unwrap().to_string(), text);
}
