//! Counts an empty board and shows the progress: `cargo run --release --example count -- 20`

use n_queens::{Board, Counter};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let n = std::env::args().nth(1).map_or(Ok(16), |n| n.parse())?;
    let mut counter = Counter::new().on_progress(|progress| eprint!("\r{:5.1}%", 100.0 * progress.fraction));
    let count = counter.count(&Board::new(n)?)?;
    eprintln!();
    println!("Q({n}) = {}, by the {} method in {:.2?}", count.total, count.work.method, count.work.elapsed);
    Ok(())
}
