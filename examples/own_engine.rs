//! Shares out a count's units on plain threads: `cargo run --release --example own_engine`
//!
//! A unit is known by its number, so the same would work across machines.

use n_queens::{Board, Error, Kernel, Method, Units};

const THREADS: usize = 4;

fn main() -> Result<(), Error> {
    let units = &Units::new(&Board::new(17)?, Method::Split)?;
    let share = |thread: usize| -> Result<Vec<u128>, Error> {
        let mut counter = units.counter(Kernel::Auto)?;
        (thread..units.len()).step_by(THREADS).map(|unit| counter.count(unit)).collect()
    };
    let sums: Vec<Vec<u128>> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..THREADS).map(|thread| scope.spawn(move || share(thread))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().expect("counting does not panic"))
            .collect::<Result<_, _>>()
    })?;
    let (total, standing) = units.total(sums.concat())?;
    println!("Q(17) = {total}, {standing}");
    Ok(())
}
