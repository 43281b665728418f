//! No text makes the board reader panic, and a board to complete is valid just if it is a solution.

#![no_main]

use n_queens::Board;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let checked = n_queens::check_distinct(bytes).map(|checked| checked.valid);
    // Only in a solution can x be a queen, and lines of dashes after it be an empty board.
    if let Ok(Ok(board)) = str::from_utf8(bytes).map(str::parse::<Board>)
        && board.blocked().next().is_none()
        && board.size() > 1
        && !bytes.iter().any(|byte| b"-_*".contains(byte))
    {
        let is_solution = board.conflict().is_none() && board.queens().count() == board.size();
        assert_eq!(checked.ok(), is_solution.then_some(1));
    }
});
