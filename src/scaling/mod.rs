//! The scaling benchmark: measuring, statistics and the chart. It uses only the library's public API.

mod chart;
mod machine;
mod measure;
mod pinning;
mod results;
mod series;
mod statistics;

pub use chart::{chart, is_chart};
pub use machine::{Machine, ladder};
pub use measure::Bench;
pub use pinning::cpus_by_core;
pub use results::Results;
pub use series::Series;
pub use statistics::Summary;
