//! Binding threads to CPUs: the one part of the program that is tied to Linux.

use anyhow::Result;

/// The CPUs that the process may use: one of each physical core, then a second of each, and so on.
pub fn cpus_by_core() -> Result<Vec<usize>> {
    platform::allowed().map(|cpus| siblings_last(&cpus))
}

/// The physical cores that the process may use, where the platform tells.
pub fn allowed_cores() -> Option<usize> {
    let cores: std::collections::HashSet<String> =
        platform::allowed().ok()?.into_iter().map(|(_, core)| core).collect();
    Some(cores.len())
}

pub use platform::pin_this_thread;

/// Takes each CPU with a name for its core.
fn siblings_last(cpus: &[(usize, String)]) -> Vec<usize> {
    let earlier_siblings =
        |index: usize| cpus[..index].iter().filter(|(_, core)| *core == cpus[index].1).count();
    let mut order: Vec<usize> = (0..cpus.len()).collect();
    order.sort_by_cached_key(|&index| earlier_siblings(index));
    order.into_iter().map(|index| cpus[index].0).collect()
}

#[cfg(target_os = "linux")]
mod platform {
    use anyhow::{Context, Result};
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    pub fn allowed() -> Result<Vec<(usize, String)>> {
        let allowed = sched_getaffinity(None).context("cannot read the affinity mask")?;
        let with_core = |cpu| {
            let path = format!("/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list");
            Ok((cpu, std::fs::read_to_string(&path).with_context(|| format!("cannot read {path}"))?))
        };
        (0..CpuSet::MAX_CPU).filter(|&cpu| allowed.is_set(cpu)).map(with_core).collect()
    }

    pub fn pin_this_thread(cpu: usize) -> Result<()> {
        let mut only = CpuSet::new();
        only.set(cpu);
        sched_setaffinity(None, &only).with_context(|| format!("cannot pin a thread to CPU {cpu}"))
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    use anyhow::{Result, bail};

    pub fn allowed() -> Result<Vec<(usize, String)>> {
        bail!("--pin works on Linux only; leave it out to let the system place the threads")
    }

    pub fn pin_this_thread(_: usize) -> Result<()> {
        allowed().map(drop)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn cores_come_before_their_siblings() {
        let cpus = [(0, "0-1"), (1, "0-1"), (3, "2-3"), (4, "4-5"), (5, "4-5")]
            .map(|(cpu, core)| (cpu, core.to_owned()));
        assert_eq!(super::siblings_last(&cpus), [0, 3, 4, 1, 5]);
    }
}
