//! One solution of an empty board, by formula.

use crate::Error;

/// The largest board that [`construct`] and [`check_text`](crate::check_text) accept.
pub const MAX_CONSTRUCTED_SIZE: usize = 10_000_000;

/// One solution of the empty n × n board in linear time, or `None` for n = 2 and 3, which have none.
pub fn construct(n: usize) -> Result<Option<Vec<usize>>, Error> {
    if n > MAX_CONSTRUCTED_SIZE {
        return Err(Error::TooLarge { n, max: MAX_CONSTRUCTED_SIZE });
    }
    if n == 2 || n == 3 {
        return Ok(None);
    }
    // Two staircases of knight's moves: the odd columns, then the even ones. For two remainders
    // they would share diagonals, and a few queens are moved to shift them apart.
    let mut columns: Vec<usize> = (1..n).step_by(2).chain((0..n).step_by(2)).collect();
    let (odd, even) = columns.split_at_mut(n / 2);
    match n % 6 {
        2 => {
            even.swap(0, 1);
            even[2..].rotate_left(1);
        }
        3 => {
            odd.rotate_left(1);
            even.rotate_left(2);
        }
        _ => {}
    }
    Ok(Some(columns))
}
