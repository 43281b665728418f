//! How the CPUs that the process may use are built, from what Linux says of them.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A core is of a slower kind if it is rated below this share of the faster one. Cores of one kind differ a little.
const ALIKE: f64 = 0.85;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Topology {
    pub sockets: usize,
    pub numa_nodes: usize,
    /// The fastest first.
    pub core_kinds: Vec<CoreKind>,
    /// Those that hold data, by level.
    pub caches: Vec<Cache>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CoreKind {
    pub cores: usize,
    pub cpus: usize,
    /// The highest clock of any.
    pub mhz: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cache {
    pub level: u64,
    pub kib: u64,
    pub instances: usize,
}

/// Some logical CPUs, the fastest first.
pub struct Cpus(Vec<Cpu>);

struct Cpu {
    number: usize,
    /// These three are names, the same for CPUs that share the thing.
    core: String,
    socket: Option<String>,
    node: Option<String>,
    /// Each one's level, size and name.
    caches: Vec<(u64, u64, String)>,
    khz: Option<u64>,
    /// Whether Intel calls it an efficient core, and the scheduler's rating of it.
    is_atom: bool,
    capacity: Option<u64>,
    /// From 0, the fastest.
    kind: usize,
}

impl Cpus {
    /// `devices` is `/sys/devices`. Virtual machines leave out much, and what is missing is taken to be all alike.
    pub fn read(devices: &Path, numbers: impl IntoIterator<Item = usize>) -> Self {
        let atoms = read(devices, "cpu_atom/cpus").unwrap_or_default();
        let mut cpus: Vec<Cpu> =
            numbers.into_iter().map(|number| Cpu::read(devices, number, &atoms)).collect();
        cpus.sort_by_key(|cpu| (cpu.is_atom, std::cmp::Reverse((cpu.capacity, cpu.khz)), cpu.number));
        let mut fastest = 0;
        for next in 0..cpus.len() {
            let is_slower = cpus[next].is_slower_than(&cpus[fastest]);
            cpus[next].kind = cpus[fastest].kind + usize::from(is_slower);
            fastest = if is_slower { next } else { fastest };
        }
        Self(cpus)
    }

    /// One of each core from the fastest to the slowest, then a second of each, and so on.
    pub fn pinning_order(&self) -> Vec<usize> {
        let mut taken = BTreeMap::new();
        let mut order: Vec<&Cpu> = self.0.iter().collect();
        order.sort_by_cached_key(|cpu| {
            *taken.entry(&cpu.core).and_modify(|earlier| *earlier += 1).or_insert(0)
        });
        order.iter().map(|cpu| cpu.number).collect()
    }

    pub fn topology(&self) -> Topology {
        let kind = |cpus: &[Cpu]| CoreKind {
            cores: different(cpus, |cpu| &cpu.core),
            cpus: cpus.len(),
            mhz: cpus.iter().filter_map(|cpu| cpu.khz).max().map(|khz| khz / 1000),
        };
        let caches = Vec::from_iter(BTreeSet::from_iter(self.0.iter().flat_map(|cpu| &cpu.caches)));
        Topology {
            sockets: different(&self.0, |cpu| &cpu.socket),
            numa_nodes: different(&self.0, |cpu| &cpu.node),
            core_kinds: self.0.chunk_by(|a, b| a.kind == b.kind).map(kind).collect(),
            caches: caches
                .chunk_by(|a, b| (a.0, a.1) == (b.0, b.1))
                .map(|alike| Cache { level: alike[0].0, kib: alike[0].1, instances: alike.len() })
                .collect(),
        }
    }
}

impl Cpu {
    fn read(devices: &Path, number: usize, atoms: &str) -> Self {
        let folder = devices.join(format!("system/cpu/cpu{number}"));
        let cache = |name: String| {
            let folder = folder.join("cache").join(name);
            read(&folder, "type").filter(|kind| kind != "Instruction")?;
            Some((
                read_number(&folder, "level")?,
                read_number(&folder, "size")?,
                read(&folder, "shared_cpu_list")?,
            ))
        };
        Self {
            number,
            core: read(&folder, "topology/thread_siblings_list").unwrap_or_else(|| number.to_string()),
            socket: read(&folder, "topology/physical_package_id"),
            node: names(&folder).find(|name| name.starts_with("node")),
            caches: names(&folder.join("cache")).filter_map(cache).collect(),
            khz: read_number(&folder, "cpufreq/cpuinfo_max_freq"),
            is_atom: is_listed(number, atoms),
            capacity: read_number(&folder, "cpu_capacity"),
            kind: 0,
        }
    }

    fn is_slower_than(&self, other: &Self) -> bool {
        let is_below = |own: Option<u64>, other: Option<u64>| {
            own.zip(other).is_some_and(|(own, other)| (own as f64) < ALIKE * other as f64)
        };
        self.is_atom != other.is_atom
            || is_below(self.capacity, other.capacity)
            || is_below(self.khz, other.khz)
    }
}

fn different<'a, T: Ord>(cpus: &'a [Cpu], name: impl Fn(&'a Cpu) -> T) -> usize {
    BTreeSet::from_iter(cpus.iter().map(name)).len()
}

fn names(folder: &Path) -> impl Iterator<Item = String> + use<> {
    folder.read_dir().into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok())
}

fn read(folder: &Path, file: &str) -> Option<String> {
    Some(std::fs::read_to_string(folder.join(file)).ok()?.trim().into())
}

/// A cache's size ends in K.
fn read_number(folder: &Path, file: &str) -> Option<u64> {
    read(folder, file)?.trim_end_matches('K').parse().ok()
}

/// In a list such as `0-3,8`.
fn is_listed(cpu: usize, list: &str) -> bool {
    list.split(',').any(|span| {
        let (first, last) = span.split_once('-').unwrap_or((span, span));
        first.parse().is_ok_and(|first: usize| first <= cpu) && last.parse().is_ok_and(|last| cpu <= last)
    })
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub const HYBRID: &str = include_str!("../../tests/samples/topologies/hybrid.txt");
    pub const TWO_SOCKETS: &str = include_str!("../../tests/samples/topologies/two-sockets.txt");

    /// Each line has a folder of `system/cpu`, and its files as `name=text`.
    pub fn cpus(saved: &str, numbers: impl IntoIterator<Item = usize>) -> Cpus {
        let devices = tempfile::tempdir().unwrap();
        for (folder, files) in
            saved.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '))
        {
            for (name, text) in files.split(' ').map(|file| file.split_once('=').unwrap()) {
                let path = devices.path().join("system/cpu").join(folder).join(name);
                std::fs::create_dir_all(path.parent().unwrap()).unwrap();
                std::fs::write(path, format!("{text}\n")).unwrap();
            }
        }
        Cpus::read(devices.path(), numbers)
    }

    fn kinds(cpus: &Cpus) -> Vec<[usize; 2]> {
        cpus.topology().core_kinds.iter().map(|kind| [kind.cores, kind.cpus]).collect()
    }

    #[test]
    fn pinning_takes_fast_cores_then_slow_ones_then_siblings() {
        let cpus = cpus(HYBRID, 0..20);
        assert_eq!(kinds(&cpus), [[6, 12], [8, 8]]);
        assert_eq!(
            cpus.pinning_order(),
            [4, 8, 0, 2, 6, 10, 12, 13, 14, 15, 16, 17, 18, 19, 5, 9, 1, 3, 7, 11]
        );
    }

    #[test]
    fn only_the_allowed_cpus_count() {
        let all = cpus(TWO_SOCKETS, 0..32);
        assert_eq!(all.pinning_order(), Vec::from_iter(0..32));
        assert_eq!((all.topology().sockets, all.topology().numa_nodes, kinds(&all)), (2, 2, vec![[16, 32]]));
        let some = cpus(TWO_SOCKETS, [0, 1, 16]);
        assert_eq!((some.topology().sockets, some.topology().numa_nodes, kinds(&some)), (1, 1, vec![[2, 3]]));
        assert_eq!(Vec::from_iter(some.topology().caches.iter().map(|cache| cache.instances)), [2, 2, 1]);
    }

    /// These machines are made up.
    #[test]
    fn kinds_are_told_by_capacity_or_by_intels_list_and_are_alike_without_either() {
        let arm = cpus(
            "cpu0 cpu_capacity=400\ncpu1 cpu_capacity=1000\ncpu2 cpu_capacity=800\ncpu3 cpu_capacity=1024",
            0..4,
        );
        assert_eq!((kinds(&arm), arm.pinning_order()), (vec![[2, 2], [1, 1], [1, 1]], vec![3, 1, 2, 0]));
        let intel = cpus("../../cpu_atom cpus=0-1,3\ncpu0 online=1", 0..5);
        assert_eq!((kinds(&intel), intel.pinning_order()), (vec![[2, 2], [3, 3]], vec![2, 4, 0, 1, 3]));
        assert_eq!(kinds(&cpus("", 0..3)), [[3, 3]]);
    }
}
