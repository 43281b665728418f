//! Ranking results by speed, where that means something.

use super::benchmark::Benchmark;
use super::results::Results;
use std::collections::BTreeMap;

type Aspect = (&'static str, fn(&Results) -> String);

/// What must be the same for speeds to be comparable. The kernel and the pinning belong to the machine.
const ASPECTS: [Aspect; 4] = [
    ("n", |results| results.n.to_string()),
    ("method", |results| results.method.clone()),
    ("program version", |results| results.program.clone()),
    ("kind of run", |results| match &results.workload {
        Some(workload) => format!("score of {}", workload.name),
        None => if results.weak { "weak" } else { "one shared count" }.into(),
    }),
];

pub struct Comparison {
    /// As they were given.
    pub benchmarks: Vec<Benchmark>,
    /// Those that can be compared with each other, by their places in `benchmarks`. The fastest come first.
    groups: Vec<Vec<usize>>,
}

impl Comparison {
    pub fn new(mut benchmarks: Vec<Benchmark>) -> Self {
        let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (place, Benchmark { results, .. }) in benchmarks.iter().enumerate() {
            groups.entry(ASPECTS.map(|(_, value)| value(results))).or_default().push(place);
        }
        let mut groups = Vec::from_iter(groups.into_values());
        for group in groups.iter_mut().filter(|group| group.len() > 1) {
            group.sort_by(|&a, &b| {
                benchmarks[b]
                    .fastest()
                    .counts_per_second
                    .total_cmp(&benchmarks[a].fastest().counts_per_second)
            });
            for (rank, &place) in (1..).zip(&*group) {
                benchmarks[place].rank = Some(rank);
            }
        }
        groups.sort_by(|a, b| benchmarks[b[0]].fastest().speed.total_cmp(&benchmarks[a[0]].fastest().speed));
        Self { benchmarks, groups }
    }

    /// Each after the fastest that it can be compared with.
    pub fn ranked(&self) -> impl Iterator<Item = [&Benchmark; 2]> {
        self.groups.iter().flat_map(|group| {
            group.iter().map(|&place| [&self.benchmarks[group[0]], &self.benchmarks[place]])
        })
    }

    /// Why some results cannot be compared, if any cannot.
    pub fn caveat(&self) -> Option<String> {
        let difference = |(name, value): Aspect| {
            let mut values: Vec<String> =
                self.groups.iter().map(|group| value(&self.benchmarks[group[0]].results)).collect();
            values.sort();
            values.dedup();
            (values.len() > 1).then(|| format!("{name} ({})", values.join(", ")))
        };
        let differences: Vec<String> = ASPECTS.into_iter().filter_map(difference).collect();
        (self.groups.len() > 1).then(|| {
            format!(
                "These results are not comparable: they differ in {}. Each is ranked only among its like.",
                differences.join(" and ")
            )
        })
    }
}
