//! Which CPUs the process may use, and binding threads to them. Only Linux allows either.

use super::topology::Cpus;
use anyhow::Result;

#[cfg(target_os = "linux")]
pub fn allowed() -> Result<Cpus> {
    use anyhow::Context;
    let mask = rustix::thread::sched_getaffinity(None).context("cannot read the affinity mask")?;
    let numbers = (0..rustix::thread::CpuSet::MAX_CPU).filter(|&cpu| mask.is_set(cpu));
    Ok(Cpus::read("/sys/devices".as_ref(), numbers))
}

#[cfg(target_os = "linux")]
fn pin_this_thread(cpu: usize) -> Result<()> {
    use anyhow::Context;
    let mut only = rustix::thread::CpuSet::new();
    only.set(cpu);
    rustix::thread::sched_setaffinity(None, &only)
        .with_context(|| format!("cannot pin a thread to CPU {cpu}"))
}

#[cfg(not(target_os = "linux"))]
pub fn allowed() -> Result<Cpus> {
    anyhow::bail!("--pin works on Linux only; leave it out to let the system place the threads")
}

#[cfg(not(target_os = "linux"))]
fn pin_this_thread(_: usize) -> Result<()> {
    allowed().map(drop)
}

/// The CPUs that threads take in turn.
#[derive(Clone)]
pub struct Pinning(Vec<usize>);

impl Pinning {
    pub fn new() -> Result<Self> {
        Ok(Self(allowed()?.pinning_order()))
    }

    /// Binds the calling thread, which has this number.
    pub fn pin(&self, thread: usize) -> Result<()> {
        pin_this_thread(self.0[thread % self.0.len()])
    }
}
