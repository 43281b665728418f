//! What each layer of a count takes on one thread, projected from samples, beside what the cost model says.
//!
//!     cargo bench --features bench --bench layers -- N METHOD SAMPLES SECONDS [LAYER]
//!
//! SECONDS is about the time of each of a layer's SAMPLES. Run it under a profiler to see the stages.

use n_queens::Kernel;

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let word = |place: usize, default: &'static str| words.get(place).map_or(default, String::as_str);
    let layers = n_queens::bench::work_by_layer(
        word(0, "24").parse().expect("a board size"),
        word(1, "ring").parse().expect("a method"),
        Kernel::Auto,
        word(2, "20").parse().expect("a number of samples"),
        word(3, "0.1").parse().expect("seconds"),
        words.get(4).map(|layer| layer.parse().expect("a layer")),
    );
    println!(
        "| layer | units | core-hours | over the model | slowest unit sampled, s |\n|---|---|---|---|---|"
    );
    for work in layers {
        println!(
            "| {} | {} | {:.3} | {:.2} | {:.2} |",
            work.layer,
            work.units,
            work.seconds / 3600.0,
            work.seconds / work.modelled_seconds,
            work.slowest_seconds
        );
    }
}
