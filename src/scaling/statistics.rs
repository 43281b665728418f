//! From samples to the figures of the table.

use super::machine::Limit;
use super::results::{Measurement, Results};
use serde::Serialize;

/// The standard error of a median over that of a mean, for normal samples: the root of pi / 2.
const MEDIAN_ERROR: f64 = 1.2533;
/// Threads that ran for less of their busy time than this had to share their CPUs.
const UNCONTENDED: f64 = 0.95;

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
    pub beyond: Option<Limit>,
    /// Of the whole board, by all the threads.
    pub counts_per_second: f64,
    /// In million solutions a second.
    pub speed: f64,
    /// The CPU time, as a share of the busy time.
    pub cpu_share: Option<f64>,
    pub contended: bool,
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
        let median = median(seconds);
        let deviation = (runs > 1.0).then(|| (squares / (runs - 1.0)).sqrt());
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
    let limits = results.machine.limits();
    let share = results.workload.as_ref().map_or(1.0, |workload| workload.share);
    let millions = n_queens::published_total(results.n).unwrap_or(0) as f64 / 1e6;
    let row = |measurement: &Measurement| {
        let Measurement { threads, samples } = measurement;
        let timing = Timing::of(measurement);
        let width = *threads as f64;
        let is_parallel = *threads > 1;
        let copies = if results.weak { width } else { 1.0 };
        let speedup = base.median / timing.median * copies;
        let counts_per_second = copies * share / timing.median;
        let busy: f64 = samples.iter().map(|sample| sample.busy_seconds).sum();
        let cpu: Option<f64> = samples.iter().map(|sample| sample.cpu_seconds).sum();
        let cpu_share = cpu.filter(|_| busy > 0.0).map(|cpu| cpu / busy);
        // More threads than CPUs must share them with each other.
        let due = (results.machine.logical_cpus as f64 / width).min(1.0);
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
            beyond: limits.iter().rfind(|(limit, _)| threads > limit).map(|&(_, limit)| limit),
            counts_per_second,
            speed: millions * counts_per_second,
            cpu_share,
            contended: cpu_share.is_some_and(|share| share < UNCONTENDED * due),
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
            samples: times
                .iter()
                .map(|&seconds| Sample { seconds, busy_seconds: 8.0, cpu_seconds: Some(seconds) })
                .collect(),
        };
        summarise(&Results {
            schema: 1,
            program: String::new(),
            machine: Machine { physical_cores: 2, logical_cpus: 4, topology: None, ..Machine::detect() },
            n: 8,
            method: String::new(),
            kernel: String::new(),
            weak,
            pinned: false,
            warmup: 0,
            interrupted: false,
            workload: None,
            measurements: rows.iter().map(measurement).collect(),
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
        assert_eq!(marks, [None, None, Some(Limit::PhysicalCores), Some(Limit::AllowedCpus)]);
    }

    #[test]
    fn weak_scaling_counts_every_threads_work() {
        let rows = summary(true, &[(1, &[8.0]), (4, &[10.0])]);
        assert_near(Some(rows[1].speedup), 3.2);
        assert_near(Some(rows[1].efficiency), 0.8);
        assert_eq!(rows[1].serial_fraction, None);
        assert_near(Some(rows[1].speed * 1e6), 4.0 * 92.0 / 10.0);
    }

    #[test]
    fn threads_are_contended_below_95_percent_of_what_their_cpus_allow() {
        let rows = summary(false, &[(1, &[7.7]), (2, &[7.5]), (8, &[3.9]), (16, &[1.8])]);
        assert_eq!(Vec::from_iter(rows.iter().map(|row| row.contended)), [false, true, false, true]);
    }
}
