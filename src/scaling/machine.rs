//! The machine that a benchmark runs on.

use super::pinning;
use super::topology::{Cache, CoreKind, Topology};
use crate::cgroup::Cgroups;
use crate::words::counted;
use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

#[derive(Clone, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    /// The cores that the process may use.
    pub physical_cores: usize,
    /// The CPUs that the process may use.
    pub logical_cpus: usize,
    pub os: String,
    pub architecture: String,
    /// That of the affinity mask, which a quota does not narrow.
    pub topology: Option<Topology>,
    /// In CPUs.
    pub cpu_quota: Option<f64>,
}

/// A number of threads beyond which each further one has less to run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(into = "String")]
pub enum Limit {
    #[strum(to_string = "fast cores")]
    FastCores,
    #[strum(to_string = "physical cores")]
    PhysicalCores,
    #[strum(to_string = "CPUs allowed")]
    AllowedCpus,
}

impl From<Limit> for String {
    fn from(limit: Limit) -> Self {
        limit.to_string()
    }
}

impl Machine {
    pub fn detect() -> Self {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let logical_cpus = n_queens::available_cpus();
        let topology = pinning::allowed().ok().map(|cpus| cpus.topology());
        let cores = |topology: &Topology| topology.core_kinds.iter().map(|kind| kind.cores).sum();
        Self {
            cpu: system
                .iter()
                .flat_map(System::cpus)
                .next()
                .map_or("unknown CPU", |cpu| cpu.brand().trim())
                .into(),
            physical_cores: topology.as_ref().map_or_else(num_cpus::get_physical, cores).min(logical_cpus),
            logical_cpus,
            os: std::env::consts::OS.into(),
            architecture: std::env::consts::ARCH.into(),
            topology,
            cpu_quota: Cgroups::of_this_process().cpu_quota(),
        }
    }

    /// By rising number of threads, which take the CPUs in the order of `--pin`.
    pub fn limits(&self) -> Vec<(usize, Limit)> {
        let kinds = self.topology.iter().flat_map(|topology| &topology.core_kinds);
        let faster = kinds.scan(0, |cores: &mut usize, kind| {
            *cores = cores.saturating_add(kind.cores);
            Some((*cores, Limit::FastCores))
        });
        let mut limits: Vec<_> = faster.filter(|&(cores, _)| cores < self.physical_cores).collect();
        if self.physical_cores < self.logical_cpus {
            limits.push((self.physical_cores, Limit::PhysicalCores));
        }
        limits.push((self.logical_cpus, Limit::AllowedCpus));
        limits
    }

    /// The powers of two, and each limit.
    pub fn ladder(&self) -> Vec<usize> {
        let powers = (0..=self.logical_cpus.ilog2()).map(|power| 1 << power);
        ladder(powers.chain(self.limits().into_iter().map(|(threads, _)| threads)))
    }

    pub fn name(&self) -> String {
        format!(
            "{}, {}, {}",
            self.cpu,
            counted(self.physical_cores, "core"),
            counted(self.logical_cpus, "CPU")
        )
    }

    /// What else is known of it, if anything.
    pub fn details(&self) -> Option<String> {
        let mut parts = vec![];
        if let Some(Topology { sockets, numa_nodes, core_kinds, caches }) = &self.topology {
            parts.push(format!("{}, {}", counted(*sockets, "socket"), counted(*numa_nodes, "NUMA node")));
            parts.push(Vec::from_iter(core_kinds.iter().map(describe_kind)).join(" + "));
            parts.push(Vec::from_iter(caches.iter().map(describe_cache)).join(", "));
        }
        parts.extend(self.cpu_quota.map(|quota| format!("CPU quota {quota}")));
        parts.retain(|part| !part.is_empty());
        (!parts.is_empty()).then(|| parts.join("; "))
    }
}

/// Thread counts in rising order. Speed-ups need 1 among them.
pub fn ladder(threads: impl IntoIterator<Item = usize>) -> Vec<usize> {
    Vec::from_iter(std::collections::BTreeSet::from_iter(threads.into_iter().chain([1])))
}

fn describe_kind(&CoreKind { cores, cpus, mhz }: &CoreKind) -> String {
    let clock = mhz.map_or(String::new(), |mhz| format!(" at {:.1} GHz", mhz as f64 / 1000.0));
    format!("{} with {}{clock}", counted(cores, "core"), counted(cpus, "thread"))
}

fn describe_cache(&Cache { level, kib, instances }: &Cache) -> String {
    let size = if kib < 1024 { format!("{kib} KiB") } else { format!("{} MiB", kib as f64 / 1024.0) };
    format!("L{level} {instances} × {size}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scaling::topology::tests::{HYBRID, TWO_SOCKETS, cpus};

    fn machine(saved: &str, physical_cores: usize, logical_cpus: usize) -> Machine {
        let topology = Some(cpus(saved, 0..logical_cpus).topology());
        Machine { physical_cores, logical_cpus, topology, cpu_quota: None, ..Machine::detect() }
    }

    #[test]
    fn the_default_ladder_has_powers_of_two_and_each_limit() {
        assert_eq!(machine(HYBRID, 14, 20).ladder(), [1, 2, 4, 6, 8, 14, 16, 20]);
        let server = Machine { physical_cores: 96, logical_cpus: 192, topology: None, ..Machine::detect() };
        assert_eq!(server.ladder(), [1, 2, 4, 8, 16, 32, 64, 96, 128, 192]);
        assert_eq!(ladder([8, 3, 8]), [1, 3, 8]);
    }

    #[test]
    fn saved_machines_are_described() {
        let hybrid = machine(HYBRID, 14, 20);
        assert_eq!(
            hybrid.limits(),
            [(6, Limit::FastCores), (14, Limit::PhysicalCores), (20, Limit::AllowedCpus)]
        );
        assert_eq!(
            hybrid.details().unwrap(),
            "1 socket, 1 NUMA node; 6 cores with 12 threads at 5.2 GHz + 8 cores with 8 threads at 3.9 GHz; \
             L1 8 × 32 KiB, L1 6 × 48 KiB, L2 6 × 1.25 MiB, L2 2 × 2 MiB, L3 1 × 24 MiB"
        );
        let limited = Machine {
            physical_cores: 2,
            logical_cpus: 2,
            cpu_quota: Some(2.5),
            ..machine(TWO_SOCKETS, 16, 32)
        };
        assert_eq!(limited.limits(), [(2, Limit::AllowedCpus)]);
        let details = limited.details().unwrap();
        assert!(
            details.starts_with("2 sockets, 2 NUMA nodes; 16 cores with 32 threads")
                && details.ends_with("CPU quota 2.5")
        );
    }
}
