//! The benchmarks: measuring, statistics and the chart. They use only the library's public API.

mod benchmark;
mod chart;
mod comparison;
mod legend;
mod machine;
mod measure;
mod pinning;
mod results;
mod score;
mod statistics;
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
mod topology;
mod workload;

pub use benchmark::Benchmark;
pub use chart::{chart, is_chart};
pub use comparison::Comparison;
pub use machine::{Machine, ladder};
pub use measure::{Rig, Rounds};
pub use pinning::Pinning;
pub use results::Results;
pub use score::SCORE_TIME;
pub use statistics::Summary;
