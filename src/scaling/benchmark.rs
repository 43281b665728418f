//! A result ready to be shown: its name, its figures and what is doubtful about them.

use super::results::{Results, printable};
use super::statistics::{Summary, summarise};
use serde::Serialize;

/// Spread beyond this share of the median is noise worth a warning.
const NOISY: f64 = 0.05;
const SHORTEST_TRUSTED_SECONDS: f64 = 0.1;
const FEWEST_TRUSTED_RUNS: usize = 3;

#[derive(Serialize)]
pub struct Benchmark {
    pub name: String,
    #[serde(flatten)]
    pub results: Results,
    pub summary: Vec<Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
    /// From 1, among the results that it can be compared with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<usize>,
}

/// The speeds of one thread and of the most, on a workload.
#[derive(Serialize)]
pub struct Score {
    pub single: f64,
    pub multi: f64,
    pub ratio: f64,
    pub threads: usize,
    pub workload: String,
    pub program: String,
}

impl Benchmark {
    /// Without a name, it is called after its method and kernel.
    pub fn new(name: Option<&str>, results: Results) -> Self {
        let name = name.map_or_else(|| format!("{} {}", results.method, results.kernel), printable);
        let summary = summarise(&results);
        let widest = &summary[summary.len() - 1];
        let score = results.workload.as_ref().filter(|_| !results.interrupted).map(|workload| Score {
            single: summary[0].speed,
            multi: widest.speed,
            ratio: widest.speedup,
            threads: widest.threads,
            workload: workload.name.clone(),
            program: results.program.clone(),
        });
        Self { name, results, summary, score, rank: None }
    }

    pub fn fastest(&self) -> &Summary {
        self.summary
            .iter()
            .max_by(|a, b| a.speedup.total_cmp(&b.speedup))
            .expect("one thread is always measured")
    }

    pub fn is_contended(&self) -> bool {
        self.summary.iter().any(|row| row.contended)
    }

    /// What was run, and on what.
    pub fn description(&self) -> String {
        let Results { n, method, kernel, machine, weak, pinned, interrupted, workload, program, .. } =
            &self.results;
        let mut words = vec![format!("n = {n}, {method}, {kernel}")];
        words.extend(workload.iter().map(|workload| format!("score of {}", workload.name)));
        let modes =
            [(*weak && workload.is_none(), "weak"), (*pinned, "pinned"), (*interrupted, "interrupted")];
        words.extend(modes.into_iter().filter(|(is_on, _)| *is_on).map(|(_, word)| word.into()));
        format!("{}; {}; nqueens {program}", words.join(", "), machine.name())
    }

    pub fn warnings(&self) -> Vec<String> {
        type Doubt = fn(&Summary) -> bool;
        // A score has no options to raise.
        let raise = |what: &str| {
            if self.results.workload.is_some() { String::new() } else { format!("; raise {what}") }
        };
        let doubts: [(Doubt, String); 4] = [
            (
                |row| row.contended,
                "the machine was contended: a neighbour, a quota or a hypervisor took over 5% of the threads' time, \
                 so do not blame its speed or its scaling"
                    .into(),
            ),
            (
                |row| row.deviation_seconds.is_some_and(|deviation| deviation > NOISY * row.median_seconds),
                format!("the times spread by over 5%; quieten the machine{}", raise("--runs")),
            ),
            (
                |row| row.median_seconds < SHORTEST_TRUSTED_SECONDS,
                format!("runs under 0.1 s are too short to trust{}", raise("N")),
            ),
            (|row| row.runs < FEWEST_TRUSTED_RUNS, format!("fewer than three runs cannot show noise{}", raise("--runs"))),
        ];
        let warning = |(applies, advice): (Doubt, String)| {
            let threads: Vec<String> =
                self.summary.iter().filter(|row| applies(row)).map(|row| row.threads.to_string()).collect();
            (!threads.is_empty()).then(|| format!("{}, threads {}: {advice}", self.name, threads.join(", ")))
        };
        doubts.into_iter().filter_map(warning).collect()
    }
}
