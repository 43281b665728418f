//! The machine that a benchmark runs on.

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
}

impl Machine {
    pub fn detect() -> Self {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let logical_cpus = n_queens::available_cpus();
        Self {
            cpu: system.cpus().first().map_or("unknown CPU", |cpu| cpu.brand().trim()).into(),
            physical_cores: super::pinning::allowed_cores()
                .unwrap_or_else(num_cpus::get_physical)
                .min(logical_cpus),
            logical_cpus,
            os: std::env::consts::OS.into(),
            architecture: std::env::consts::ARCH.into(),
        }
    }
}

/// The thread counts to measure, in rising order. Speed-ups need 1 among them.
pub fn ladder(asked: impl Iterator<Item = usize>, machine: &Machine) -> Vec<usize> {
    let mut ladder: Vec<usize> = asked.collect();
    if ladder.is_empty() {
        ladder.extend((0..=machine.logical_cpus.ilog2()).map(|power| 1 << power));
        ladder.extend([machine.physical_cores, machine.logical_cpus]);
    }
    ladder.push(1);
    ladder.sort_unstable();
    ladder.dedup();
    ladder
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_ladder_has_powers_of_two_the_cores_and_the_cpus() {
        let machine = Machine { physical_cores: 96, logical_cpus: 192, ..Machine::detect() };
        assert_eq!(ladder([].into_iter(), &machine), [1, 2, 4, 8, 16, 32, 64, 96, 128, 192]);
        assert_eq!(ladder([8, 3, 8].into_iter(), &machine), [1, 3, 8]);
    }
}
