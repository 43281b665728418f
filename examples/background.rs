//! Counts on another thread, and prints the result as JSON unless it takes over a minute:
//! `cargo run --release --example background --features serde`

use n_queens::{Board, Cancel, Counter};
use std::sync::mpsc;
use std::time::Duration;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board = Board::new(18)?;
    let cancel = Cancel::new();
    let mut counter = Counter::new().cancel_on(cancel.clone());
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(counter.count(&board)).ok());
    let count = receiver.recv_timeout(Duration::from_secs(60)).inspect_err(|_| cancel.cancel())??;
    println!("{}", serde_json::to_string_pretty(&count)?);
    Ok(())
}
