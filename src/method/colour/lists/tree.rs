//! The order in which some sets of rows are filled, so that they share as much as they can.

use crate::method::colour::cover::cover;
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
        let Some(first) = row_sets.first() else { return Self::default() };
        let cost = |set, members: usize| size(set) * (1.0 + ENDING_COST * members as f64);
        let groups = cover(row_sets, first.len() - 2, cost);
        let unordered = std::mem::take(row_sets);
        let leaf = |(filled, members): (Packed, Vec<usize>)| {
            let first_ending = row_sets.len();
            row_sets.extend(members.iter().map(|&member| unordered[member]));
            (filled, Self::leaf(&row_sets[first_ending..], first_ending, filled, rows))
        };
        let (mut sets, mut nodes): (Vec<Packed>, Vec<Self>) = groups.into_iter().map(leaf).unzip();
        for len in (0..sets[0].len()).rev() {
            let groups = cover(&sets, len, |set, members| size(set) * (1.0 + members as f64));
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
