//! From samples to the figures of the table.

use super::results::{Measurement, Results};
use serde::Serialize;

/// The standard error of a median over that of a mean, for normal samples: the root of pi / 2.
const MEDIAN_ERROR: f64 = 1.2533;

/// One row. Figures that need two samples, or two threads, are absent without them.
#[derive(Serialize)]
pub struct Summary {
    pub threads: usize,
    pub runs: usize,
    pub median_seconds: f64,
    /// The samples' standard deviation.
    pub deviation_seconds: Option<f64>,
    pub speedup: f64,
    /// One standard error.
    pub speedup_error: Option<f64>,
    pub efficiency: f64,
    /// Karp and Flatt's: the serial share that would explain the speed-up by Amdahl's law.
    pub serial_fraction: Option<f64>,
    pub idle_share: f64,
    /// The limit of the machine that the row exceeds.
    pub beyond: Option<&'static str>,
}

struct Timing {
    median: f64,
    deviation: Option<f64>,
    /// The median's standard error, as a share of it.
    relative_error: Option<f64>,
}

impl Timing {
    fn of(measurement: &Measurement) -> Self {
        let seconds: Vec<f64> = measurement.samples.iter().map(|sample| sample.seconds).collect();
        let runs = seconds.len() as f64;
        let mean = seconds.iter().sum::<f64>() / runs;
        let squares: f64 = seconds.iter().map(|seconds| (seconds - mean).powi(2)).sum();
        let (median, deviation) = (median(seconds), (runs > 1.0).then(|| (squares / (runs - 1.0)).sqrt()));
        Self {
            median,
            deviation,
            relative_error: deviation.map(|deviation| MEDIAN_ERROR * deviation / runs.sqrt() / median),
        }
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}

pub fn summarise(results: &Results) -> Vec<Summary> {
    let base = Timing::of(&results.measurements[0]);
    let limits =
        [(results.machine.logical_cpus, "CPUs allowed"), (results.machine.physical_cores, "physical cores")];
    let row = |measurement: &Measurement| {
        let (timing, Measurement { threads, samples }) = (Timing::of(measurement), measurement);
        let (width, is_parallel) = (*threads as f64, *threads > 1);
        let speedup = base.median / timing.median * if results.weak { width } else { 1.0 };
        let errors = base.relative_error.zip(timing.relative_error).filter(|_| is_parallel);
        Summary {
            threads: *threads,
            runs: samples.len(),
            median_seconds: timing.median,
            deviation_seconds: timing.deviation,
            speedup,
            speedup_error: errors.map(|(base, own)| speedup * base.hypot(own)),
            efficiency: speedup / width,
            serial_fraction: (is_parallel && !results.weak).then(|| (width / speedup - 1.0) / (width - 1.0)),
            idle_share: median(
                samples
                    .iter()
                    .map(|sample| (1.0 - sample.busy_seconds / (width * sample.seconds)).max(0.0))
                    .collect(),
            ),
            beyond: limits.into_iter().find(|(limit, _)| threads > limit).map(|(_, name)| name),
        }
    };
    results.measurements.iter().map(row).collect()
}
