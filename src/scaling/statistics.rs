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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scaling::Machine;
    use crate::scaling::results::Sample;

    fn summary(weak: bool, rows: &[(usize, &[f64])]) -> Vec<Summary> {
        let measurement = |&(threads, times): &(usize, &[f64])| Measurement {
            threads,
            samples: times.iter().map(|&seconds| Sample { seconds, busy_seconds: 8.0 }).collect(),
        };
        let (program, method, kernel) = Default::default();
        let machine = Machine { physical_cores: 2, logical_cpus: 4, ..Machine::detect() };
        let measurements = rows.iter().map(measurement).collect();
        let (schema, n, warmup, pinned, interrupted) = (1, 8, 0, false, false);
        summarise(&Results {
            schema,
            program,
            machine,
            n,
            method,
            kernel,
            weak,
            pinned,
            warmup,
            interrupted,
            measurements,
        })
    }

    fn assert_near(value: Option<f64>, expected: f64) {
        assert!(value.is_some_and(|value| (value - expected).abs() < 1e-4), "{value:?} is not {expected}");
    }

    #[test]
    fn known_samples_give_known_figures() {
        let rows = summary(false, &[(1, &[9.0, 11.0, 10.0]), (4, &[3.0, 5.0, 3.5, 4.5])]);
        assert_near(Some(rows[0].median_seconds), 10.0);
        assert_near(rows[0].deviation_seconds, 1.0);
        assert_eq!((rows[0].speedup, rows[0].speedup_error, rows[0].serial_fraction), (1.0, None, None));
        assert_near(Some(rows[1].median_seconds), 4.0);
        assert_near(rows[1].deviation_seconds, 0.91287);
        assert_near(Some(rows[1].speedup), 2.5);
        assert_near(rows[1].speedup_error, 0.40069);
        assert_near(Some(rows[1].efficiency), 0.625);
        assert_near(rows[1].serial_fraction, 0.2);
        assert_near(Some(rows[1].idle_share), 0.49206);
    }

    #[test]
    fn amdahls_law_gives_back_its_serial_fraction() {
        let rows = summary(false, &[(1, &[1.0]), (2, &[0.55]), (4, &[0.325]), (9, &[0.2])]);
        rows[1..].iter().for_each(|row| assert_near(row.serial_fraction, 0.1));
        assert!(rows.iter().all(|row| row.deviation_seconds.is_none() && row.speedup_error.is_none()));
        let marks: Vec<_> = rows.iter().map(|row| row.beyond).collect();
        assert_eq!(marks, [None, None, Some("physical cores"), Some("CPUs allowed")]);
    }

    #[test]
    fn weak_scaling_counts_every_threads_work() {
        let rows = summary(true, &[(1, &[8.0]), (4, &[10.0])]);
        assert_near(Some(rows[1].speedup), 3.2);
        assert_near(Some(rows[1].efficiency), 0.8);
        assert_eq!(rows[1].serial_fraction, None);
    }
}
