//! The limits that Linux's control groups put on this process.

use std::path::{Path, PathBuf};

pub struct Cgroups {
    /// The lines of `/proc/self/cgroup`.
    membership: String,
    mount: PathBuf,
}

impl Cgroups {
    /// On other systems there are none.
    pub fn of_this_process() -> Self {
        let membership = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        Self { membership, mount: "/sys/fs/cgroup".into() }
    }

    pub fn memory_bytes(&self) -> Option<u64> {
        let limit = |group: PathBuf| numbers(&group, &["memory.max", "memory.limit_in_bytes"]).pop();
        self.groups("memory").filter_map(limit).min()
    }

    /// How many CPUs' worth of time it may use.
    pub fn cpu_quota(&self) -> Option<f64> {
        let quota =
            |group: PathBuf| match numbers(&group, &["cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"])[..]
            {
                [quota, period] => Some(quota as f64 / period as f64),
                _ => None,
            };
        self.groups("cpu").filter_map(quota).min_by(f64::total_cmp)
    }

    /// A batch system sets its limit on a group above the process's own, so this has all of those too.
    fn groups(&self, controller: &str) -> impl Iterator<Item = PathBuf> {
        let of_line = move |line: &str| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            let root = match controllers {
                "" => self.mount.clone(),
                _ => self.mount.join(controllers.split(',').find(|&name| name == controller)?),
            };
            Some(Vec::from_iter(
                Path::new(group.trim_start_matches('/')).ancestors().map(|group| root.join(group)),
            ))
        };
        self.membership.lines().filter_map(of_line).flatten()
    }
}

/// Those in whichever of these files a group has. `max` and `-1`, which stand for no limit, are none.
fn numbers(group: &Path, files: &[&str]) -> Vec<u64> {
    let texts: Vec<String> =
        files.iter().filter_map(|file| std::fs::read_to_string(group.join(file)).ok()).collect();
    texts.iter().flat_map(|text| text.split_whitespace()).filter_map(|word| word.parse().ok()).collect()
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
            ("slurm/job/cpu.max", "250000 100000\n"),
            ("slurm/job/task/cpu.max", "max 100000\n"),
            ("memory/memory.limit_in_bytes", "9000\n"),
            ("memory/job/memory.limit_in_bytes", "7000\n"),
            ("cpu/cpu.cfs_quota_us", "-1\n"),
            ("cpu/cpu.cfs_period_us", "100000\n"),
            ("cpu/job/cpu.cfs_quota_us", "50000\n"),
            ("cpu/job/cpu.cfs_period_us", "100000\n"),
        ];
        for (name, text) in files {
            let path = mount.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let limits =
            ["0::/slurm/job/task", "3:cpu,cpuacct:/job\n4:memory:/job/step", "0::/other"].map(|membership| {
                let groups = Cgroups { membership: membership.into(), mount: mount.path().into() };
                (groups.memory_bytes(), groups.cpu_quota())
            });
        assert_eq!(limits, [(Some(4000), Some(2.5)), (Some(7000), Some(0.5)), (None, None)]);
    }
}
