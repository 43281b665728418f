//! The library, through its public API.

mod boards;
mod constraints;
mod journals;
mod printed;
mod recovery;
mod runs;
mod solutions;
mod totals;

use n_queens::{Board, Counter, Kernel, Method};

/// OEIS A000170.
#[rustfmt::skip]
const TOTALS: [u128; 23] = [
    1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104, 666090624,
    4968057848, 39029188884, 314666222712, 2691008701644,
];

fn empty(n: usize) -> Board {
    Board::new(n).unwrap()
}

/// Each fast method on each kernel that this CPU has, then the two textbook methods.
fn routes() -> Vec<(Method, Kernel)> {
    let fast = Kernel::available()
        .into_iter()
        .flat_map(|kernel| [(Method::Split, kernel), (Method::Bitboard, kernel), (Method::Tightest, kernel)]);
    fast.chain([(Method::Flags, Kernel::Auto), (Method::Swap, Kernel::Auto)]).collect()
}

fn count(board: &Board, (method, kernel): (Method, Kernel)) -> u128 {
    Counter::new().method(method).kernel(kernel).count(board).unwrap().total
}
