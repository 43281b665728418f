//! The order in which some sets of rows are filled, so that they share as much as they can.

use crate::method::colour::quarter::{Packed, Row};

/// Counting an ending in a list, as a share of making and slicing that list.
const ENDING_COST: f64 = 0.1;

/// One more row, filled once for all the sets below it.
pub struct Branch {
    pub row: usize,
    pub below: Node,
}

/// Some rows that have been filled.
#[derive(Default)]
pub struct Node {
    pub branches: Vec<Branch>,
    /// The rows that every set below has still to fill.
    pub certain: Packed,
    /// The sets that have only two rows left. A node has these or branches.
    pub endings: Vec<Ending>,
    /// The number of the first. They are numbered through the whole tree.
    pub first_ending: usize,
    /// The rows that the endings have.
    pub last_rows: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Ending {
    /// Places in `last_rows`.
    pub rows: [usize; 2],
    /// Between the rows, in lines of their parity.
    pub distance: u16,
}

impl Node {
    /// Also puts the sets in the order of their endings. They must differ, and be equally large with at least two rows. `rows` must be in order.
    ///
    /// It is built from the endings up, and each level is a greedy cover of the one below. `growths` say by row
    /// how much filling it lengthens the lists, against the others.
    pub fn tree(row_sets: &mut Vec<Packed>, rows: &[Row], growths: &[f64]) -> Self {
        let size = |set: Packed| set.iter().map(|row| growths[row]).product::<f64>();

        let without_two = |set: Packed| {
            set.iter().flat_map(move |a| {
                set.iter().take_while(move |&b| b < a).map(move |b| set - Packed::only(a) - Packed::only(b))
            })
        };
        let groups =
            cover(row_sets, without_two, |set, members| size(set) * (1.0 + ENDING_COST * members as f64));
        let unordered = std::mem::take(row_sets);
        let leaf = |(filled, members): (Packed, Vec<usize>)| {
            let first_ending = row_sets.len();
            row_sets.extend(members.iter().map(|&member| unordered[member]));
            (filled, Self::leaf(&row_sets[first_ending..], first_ending, filled, rows))
        };
        let (mut sets, mut nodes): (Vec<Packed>, Vec<Self>) = groups.into_iter().map(leaf).unzip();
        while sets.first().is_some_and(|set| set.len() > 0) {
            let without_one = |set: Packed| set.iter().map(move |row| set - Packed::only(row));
            let groups = cover(&sets, without_one, |set, members| size(set) * (1.0 + members as f64));
            let parent = |(filled, members): (Packed, Vec<usize>)| {
                let branch = |&member: &usize| Branch {
                    row: (sets[member] - filled).0.ilog2() as usize,
                    below: std::mem::take(&mut nodes[member]),
                };
                let branches: Vec<Branch> = members.iter().map(branch).collect();
                let certain = branches
                    .iter()
                    .fold(Packed(!0), |all, branch| all & (branch.below.certain | Packed::only(branch.row)));
                (filled, Self { branches, certain, ..Self::default() })
            };
            (sets, nodes) = groups.into_iter().map(parent).unzip();
        }
        nodes.pop().unwrap_or_default()
    }

    fn leaf(row_sets: &[Packed], first_ending: usize, filled: Packed, rows: &[Row]) -> Self {
        let last_rows: Vec<usize> =
            row_sets.iter().fold(Packed(0), |all, &set| all | (set - filled)).iter().collect();
        let ending = |&set: &Packed| {
            let Packed(left) = set - filled;
            let [upper, lower] = [left.trailing_zeros(), left.ilog2()].map(|row| row as usize);
            Ending {
                rows: [upper, lower].map(|row| last_rows.partition_point(|&other| other < row)),
                distance: (rows[upper].line.abs_diff(rows[lower].line) / 2) as u16,
            }
        };
        let certain = row_sets.iter().fold(Packed(!0), |all, &set| all & set) - filled;
        Self {
            branches: vec![],
            certain,
            endings: row_sets.iter().map(ending).collect(),
            first_ending,
            last_rows,
        }
    }
}

/// Gives each set one of its subsets, taking first the subset that costs least for each set that it serves.
fn cover<I: Iterator<Item = Packed>>(
    sets: &[Packed],
    subsets: impl Fn(Packed) -> I,
    cost: impl Fn(Packed, usize) -> f64,
) -> Vec<(Packed, Vec<usize>)> {
    let mut offers: Vec<(Packed, usize)> = sets
        .iter()
        .enumerate()
        .flat_map(|(place, &set)| subsets(set).map(move |subset| (subset, place)))
        .collect();
    offers.sort_unstable();
    let mut groups = vec![];
    while !offers.is_empty() {
        let each = |offers: &[(Packed, usize)]| cost(offers[0].0, offers.len()) / offers.len() as f64;
        let candidates = offers.chunk_by(|a, b| a.0 == b.0).map(|offers| (each(offers), offers[0].0));
        let (_, best) = candidates.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is an offer");
        let members = offers.iter().filter(|offer| offer.0 == best).map(|offer| offer.1).collect();
        offers.retain(|&(_, place)| best - sets[place] != Packed(0));
        groups.push((best, members));
    }
    groups
}
