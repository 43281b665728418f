//! The memory that this process may use.

use crate::cgroup::Cgroups;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// The least of the machine's memory, the limits of the process's cgroups, and that on its address space.
pub fn memory_bytes() -> Option<u64> {
    let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let limits = [
        System::new_with_specifics(ram).ok().map(|system| system.total_memory()).filter(|&bytes| bytes > 0),
        Cgroups::of_this_process().memory_bytes(),
        #[cfg(unix)]
        rustix::process::getrlimit(rustix::process::Resource::As).current,
    ];
    limits.into_iter().flatten().min()
}
