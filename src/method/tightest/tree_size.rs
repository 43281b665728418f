//! Estimating the nodes of a search without doing it.

use crate::board::Lines;
use fastrand::Rng;

/// The nodes that are kept of each level.
const WIDTH: usize = 48;

/// It goes down a level at a time with a random sample, in which each node stands for equally many. That has no bias,
/// like Knuth's single paths, and varies far less where most paths end early.
pub fn tree_size<N>(
    root: N,
    choices: impl Fn(&N) -> Lines,
    child: impl Fn(&N, usize) -> N,
    rng: &mut Rng,
) -> f64 {
    let mut level = vec![root];
    let mut weight = 1.0;
    let mut nodes = 1.0;
    let mut moves = vec![];
    while !level.is_empty() {
        moves.clear();
        moves.extend(
            level
                .iter()
                .enumerate()
                .flat_map(|(parent, node)| choices(node).iter().map(move |choice| (parent, choice))),
        );
        nodes += weight * moves.len() as f64;
        let kept = moves.len().min(WIDTH);
        weight *= moves.len() as f64 / kept as f64;
        for place in 0..kept {
            // Not `usize`, whose draws differ with its width.
            let other = rng.u32(place as u32..moves.len() as u32);
            moves.swap(place, other as usize);
        }
        level = moves[..kept].iter().map(|&(parent, choice)| child(&level[parent], choice)).collect();
    }
    nodes
}
