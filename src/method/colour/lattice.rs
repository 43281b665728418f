//! The sets of columns that a second quarter passes through as its rows are filled.

use super::quarter::Packed;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// A way to reach a set of columns: from a set that lacks one of them.
#[derive(Clone, Copy)]
pub struct Link {
    pub parent: u32,
    pub column: u8,
}

/// Two columns that make a set into a target.
#[derive(Clone, Copy, Default)]
pub struct Finish {
    pub target: u32,
    /// In rising order, each times [`Finish::SCALE`].
    pub columns: [u8; 2],
    pub distance: u8,
}

impl Finish {
    /// An x86 address can scale by eight more for free, which reaches a vector of any width.
    pub const SCALE: usize = 8;
}

/// The ways to finish the lists of one set of columns.
#[derive(Clone, Copy)]
pub struct Ways<'a> {
    pub finishes: &'a [Finish],
    /// All that they take.
    pub columns: Packed,
}

/// The sets of one size, in the order in which the targets first need them.
#[derive(Default)]
struct Level {
    sets: Vec<Packed>,
    first_targets: Vec<u32>,
    /// For each set, one for each of its columns.
    links: Vec<Link>,
}

/// The targets, which are equally large sets of columns, and all their subsets.
pub struct Lattice {
    /// By size, up to that of the targets.
    levels: Vec<Level>,
    /// Only lists need them.
    finishes: OnceLock<Finishes>,
}

/// For each set that lacks two columns, in order of target.
pub struct Finishes {
    all: Vec<Finish>,
    starts: Vec<u32>,
}

impl Finishes {
    /// From a set that lacks two columns to one of the first `reach` targets.
    #[inline(always)]
    pub fn ways(&self, set: usize, reach: usize) -> Ways<'_> {
        let Self { all, starts } = self;
        let all = &all[starts[set] as usize..starts[set + 1] as usize];
        // A binary search would wait for memory at each step.
        let (mut len, mut columns) = (0, 0);
        for finish in all {
            let is_reached = u32::from(finish.target < reach as u32);
            len += is_reached;
            columns |=
                finish.columns.iter().fold(0, |both, &at| both | is_reached << (at / Finish::SCALE as u8));
        }
        Ways { finishes: &all[..len as usize], columns: Packed(columns) }
    }
}

impl Lattice {
    /// There must be a target.
    pub fn new(targets: Vec<Packed>) -> Self {
        let size = targets[0].len();
        let mut levels: Vec<Level> = (0..=size).map(|_| Level::default()).collect();
        levels[size].first_targets = (0..targets.len() as u32).collect();
        levels[size].sets = targets;
        for size in (0..size).rev() {
            let [parents, children] = &mut levels[size..size + 2] else { unreachable!() };
            let mut numbers = FxHashMap::with_capacity_and_hasher(children.sets.len(), Default::default());
            for (&set, &first_target) in children.sets.iter().zip(&children.first_targets) {
                children.links.extend(set.iter().map(|column| {
                    let parent = *numbers.entry(set - Packed::only(column)).or_insert_with_key(|&parent| {
                        parents.sets.push(parent);
                        parents.first_targets.push(first_target);
                        parents.sets.len() as u32 - 1
                    });
                    Link { parent, column: column as u8 }
                }));
            }
        }
        Self { levels, finishes: OnceLock::new() }
    }

    /// A counting sort by the set that they start from.
    fn sort_finishes(&self) -> Finishes {
        let mut starts = vec![0; self.levels[self.size() - 2].sets.len() + 2];
        self.each_finish(|set, _| starts[set + 2] += 1);
        (1..starts.len()).for_each(|set| starts[set] += starts[set - 1]);
        let mut finishes = vec![Finish::default(); starts[starts.len() - 1] as usize];
        self.each_finish(|set, finish| {
            finishes[starts[set + 1] as usize] = finish;
            starts[set + 1] += 1;
        });
        Finishes { all: finishes, starts }
    }

    fn each_finish(&self, mut visit: impl FnMut(usize, Finish)) {
        let size = self.size();
        for target in 0..self.targets().len() {
            for (below, last) in self.links(size, target).iter().enumerate() {
                for link in &self.links(size - 1, last.parent as usize)[..below] {
                    let columns = [link.column, last.column].map(|column| column * Finish::SCALE as u8);
                    let finish =
                        Finish { target: target as u32, columns, distance: last.column - link.column };
                    visit(link.parent as usize, finish);
                }
            }
        }
    }

    /// The columns in a target.
    pub fn size(&self) -> usize {
        self.levels.len() - 1
    }

    pub fn targets(&self) -> &[Packed] {
        &self.levels[self.size()].sets
    }

    /// How many sets of this size the first `reach` targets need.
    pub fn sets(&self, size: usize, reach: usize) -> usize {
        self.levels[size].first_targets.partition_point(|&target| (target as usize) < reach)
    }

    /// By size and set, the columns that may follow it on the way to one of the first `reach` targets.
    pub fn onward(&self, reach: usize) -> Vec<Vec<Packed>> {
        let mut onward: Vec<_> =
            (0..=self.size()).map(|size| vec![Packed(0); self.sets(size, reach)]).collect();
        for size in (1..=self.size()).rev() {
            for set in 0..onward[size].len() {
                let later = onward[size][set];
                for link in self.links(size, set) {
                    let columns = &mut onward[size - 1][link.parent as usize];
                    *columns = *columns | later | Packed::only(link.column.into());
                }
            }
        }
        onward
    }

    #[inline(always)]
    pub fn links(&self, size: usize, set: usize) -> &[Link] {
        &self.levels[size].links[set * size..][..size]
    }

    /// They are sorted at the first call. Targets must have two columns at least.
    pub fn finishes(&self) -> &Finishes {
        self.finishes.get_or_init(|| self.sort_finishes())
    }

    /// Each link of a set, with the one after it when the first `sets` are taken in order.
    #[inline(always)]
    pub fn links_and_ahead(&self, size: usize, set: usize, sets: usize) -> impl Iterator<Item = [Link; 2]> {
        let links = &self.levels[size].links[set * size..];
        let last = (sets - set) * size - 1;
        (0..size).map(move |link| [links[link], links[last.min(link + 1)]])
    }
}
