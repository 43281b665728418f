//! The memory that this process may use.

use std::path::Path;
use sysinfo::System;

/// The least of the machine's memory, the limits of the process's cgroups, and that on its address space.
pub fn memory_bytes() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limits = [
        Some(system.total_memory()).filter(|&bytes| bytes > 0),
        cgroup_limit(&groups, Path::new("/sys/fs/cgroup")),
        #[cfg(unix)]
        rustix::process::getrlimit(rustix::process::Resource::As).current,
    ];
    limits.into_iter().flatten().min()
}

/// A batch system sets its limit on a group above the process's own, so all of those are read.
fn cgroup_limit(groups: &str, mount: &Path) -> Option<u64> {
    let of_line = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => (mount.into(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (mount.join("memory"), "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let limit =
            |group: &Path| std::fs::read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(limit).min()
    };
    groups.lines().filter_map(of_line).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_of_any_group_above_counts() {
        let mount = tempfile::tempdir().unwrap();
        let files = [
            ("slurm/job/memory.max", "4000\n"),
            ("slurm/job/task/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "9000\n"),
            ("memory/job/memory.limit_in_bytes", "7000\n"),
        ];
        for (name, text) in files {
            let path = mount.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| std::fs::write(path, text))
                .unwrap();
        }
        let limits = ["0::/slurm/job/task", "3:cpu:/slurm/job\n4:memory:/job/step", "0::/other"]
            .map(|groups| cgroup_limit(groups, mount.path()));
        assert_eq!(limits, [Some(4000), Some(7000), None]);
    }
}
