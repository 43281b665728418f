//! Counts and completes a board with a given queen and blocked squares: `cargo run --example puzzle`

use n_queens::{Board, Cancel, Counter, Error, complete};

const PUZZLE: &str = "
    . . . . . . . .
    . . x x . . . .
    . . . . . Q . .
    . . . . . . . .
    x . . . . . . .
    . . . . . . . .
    . . . . . . . x
    . . . . . . . .";

fn main() -> Result<(), Error> {
    let mut board: Board = PUZZLE.parse()?;
    println!("Solutions: {}", Counter::new().count(&board)?.total);
    if let Some(columns) = complete(&board, &Cancel::new())? {
        columns.into_iter().enumerate().try_for_each(|(row, column)| board.place(row, column))?;
        print!("{board}");
    }
    Ok(())
}
