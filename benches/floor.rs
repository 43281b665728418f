//! How far each layer at n = 20 runs from the time that its sweeps' loads alone would take,
//! and how the dearest unit compares with a whole count.

use n_queens::Kernel;
use std::hint::black_box;
use std::time::Instant;

/// What recent AMD and Intel cores can do with full-width vectors.
const LOADS_PER_CYCLE: f64 = 2.0;

/// From a chain of dependent operations, which take a cycle each.
fn cycles_per_second() -> f64 {
    const ROUNDS: u32 = 50_000_000;
    let time = |_| {
        let (start, key) = (Instant::now(), black_box(3u64));
        black_box(
            (0..ROUNDS).fold(key, |value, _| (value ^ key).rotate_left(1).wrapping_add(key).rotate_left(7)),
        );
        4.0 * f64::from(ROUNDS) / start.elapsed().as_secs_f64()
    };
    (0..5).map(time).fold(0.0, f64::max)
}

fn main() {
    let (kernel, clock) = (Kernel::available()[0], cycles_per_second());
    println!("{kernel} at {:.2} GHz\n| layer | seconds | vector loads | floor, s | distance |", clock / 1e9);
    for work in n_queens::bench::work_by_layer(20, kernel) {
        let floor = work.loads as f64 / LOADS_PER_CYCLE / clock;
        println!(
            "| {} | {:.2} | {:.2e} | {floor:.2} | {:.1} x |",
            work.layer,
            work.seconds,
            work.loads as f64,
            work.seconds / floor
        );
    }
    for n in [26, 30] {
        let [dearest, all] = n_queens::bench::unit_costs(n);
        println!("n = {n}: by the cost model the dearest unit is {:.2e} of the count", dearest / all);
    }
}
