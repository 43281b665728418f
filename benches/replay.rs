//! Simulates many workers from the real times of their batches. Memory bandwidth is not modelled.
//!
//!     cargo bench --features bench --bench replay -- N METHOD SHARE WORKERS...
//!     cargo bench --features bench --bench replay -- N shards K
//!
//! SHARE is the share of the batches to run; the others are projected.

use n_queens::Method;
use n_queens::bench::{Recording, record};

/// The time by the clock, if each batch goes to the first worker that is free.
fn replay(recording: &Recording, workers: usize) -> f64 {
    let mut free_at = vec![0.0f64; workers];
    let mut schedule_free_at = 0.0f64;
    for [cutting, counting] in &recording.batches {
        let worker = free_at.iter_mut().min_by(|a, b| a.total_cmp(b)).unwrap();
        schedule_free_at = schedule_free_at.max(*worker) + cutting;
        *worker = schedule_free_at + counting;
    }
    recording.serial_seconds + free_at.into_iter().fold(0.0, f64::max)
}

fn scaling(n: usize, method: Method, share: f64, workers: &[usize]) {
    for &workers in workers {
        let recording = record(n, method, workers, share);
        let work = replay(&recording, 1);
        let wall = replay(&recording, workers);
        println!(
            "n = {n}, {method}, {workers} workers: {} batches, serial {:.4} s, work {work:.2} s, wall {wall:.3} s, busy {:.1}%",
            recording.batches.len(),
            recording.serial_seconds,
            100.0 * work / (workers as f64 * wall),
        );
    }
}

fn balance(n: usize, shares: usize) {
    let seconds = n_queens::bench::shard_seconds(n, shares);
    let mean = seconds.iter().sum::<f64>() / shares as f64;
    let [least, most] =
        [f64::min, f64::max].map(|pick| 100.0 * (seconds.iter().copied().fold(mean, pick) / mean - 1.0));
    println!("n = {n}, {shares} shards: {mean:.2} s on average, from {least:+.1}% to {most:+.1}%");
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let number = |word: &String| word.parse::<usize>().expect("a whole number");
    match &words[..] {
        [n, word, shares] if word == "shards" => balance(number(n), number(shares)),
        [n, method, share, workers @ ..] => {
            let workers: Vec<usize> = workers.iter().map(number).collect();
            scaling(number(n), method.parse().expect("a method"), share.parse().expect("a share"), &workers);
        }
        _ => scaling(18, Method::Split, 1.0, &[1, 16, 64, 192]),
    }
}
