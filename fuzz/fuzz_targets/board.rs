//! No text makes the two board readers panic, and they agree on a grid.

#![no_main]

use n_queens::Board;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let checked = n_queens::check_text(bytes);
    if let Ok(board) = String::from_utf8_lossy(bytes).parse::<Board>() {
        let is_solution = board.conflict().is_none() && board.queens().count() == board.size();
        assert_eq!(checked.ok(), is_solution.then_some(1));
    }
});
