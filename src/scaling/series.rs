//! A result ready to be shown: its name, its figures and what is doubtful about them.

use super::results::{Results, printable};
use super::statistics::{Summary, summarise};

/// Spread beyond this share of the median is noise worth a warning.
const NOISY: f64 = 0.05;
const SHORTEST_TRUSTED_SECONDS: f64 = 0.1;
const FEWEST_TRUSTED_RUNS: usize = 3;

#[derive(serde::Serialize)]
pub struct Series {
    pub name: String,
    #[serde(flatten)]
    pub results: Results,
    pub summary: Vec<Summary>,
}

impl Series {
    /// Without a name, it is called after its method and kernel.
    pub fn new(name: Option<&str>, results: Results) -> Self {
        let name = name.map_or_else(|| format!("{} {}", results.method, results.kernel), printable);
        Self { name, summary: summarise(&results), results }
    }

    pub fn description(&self) -> String {
        let Results { n, method, kernel, machine, weak, pinned, interrupted, .. } = &self.results;
        let modes = [(weak, ", weak"), (pinned, ", pinned"), (interrupted, ", interrupted")];
        let modes: String = modes.into_iter().filter_map(|(on, word)| on.then_some(word)).collect();
        let (cpu, cores, cpus) = (&machine.cpu, machine.physical_cores, machine.logical_cpus);
        format!("n = {n}, {method}, {kernel}{modes}; {cpu}, {cores} cores, {cpus} CPUs")
    }

    pub fn warnings(&self) -> Vec<String> {
        type Doubt = fn(&Summary) -> bool;
        let doubts: [(Doubt, &str); 3] = [
            (
                |row| row.deviation_seconds.is_some_and(|deviation| deviation > NOISY * row.median_seconds),
                "the times spread by over 5%; quieten the machine, or raise --runs",
            ),
            (
                |row| row.median_seconds < SHORTEST_TRUSTED_SECONDS,
                "runs under 0.1 s are too short to trust; raise N",
            ),
            (|row| row.runs < FEWEST_TRUSTED_RUNS, "fewer than three runs cannot show noise; raise --runs"),
        ];
        let warning = |(applies, advice): (Doubt, &str)| {
            let threads: Vec<String> =
                self.summary.iter().filter(|row| applies(row)).map(|row| row.threads.to_string()).collect();
            (!threads.is_empty()).then(|| format!("{}, threads {}: {advice}", self.name, threads.join(", ")))
        };
        doubts.into_iter().filter_map(warning).collect()
    }
}
