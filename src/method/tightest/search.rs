//! Walking the tightest search's tree, for as many nodes as are allowed.

use super::node::Node;
use crate::Board;
use crate::board::{Lines, Problem, Square};
use crate::simd::{Cpu, Simd, WithSimd, vectorised};
use std::ops::ControlFlow;

/// After so many nodes with no solution, the search asks whether even rooks would fit. It would take exponential time
/// to find out that many rows share too few columns.
const PATIENCE: u64 = 2048;

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Finished,
    /// The nodes have run out, and [`Search::remainder`] has what is left.
    Paused,
    /// The caller wanted no more.
    Stopped,
}

pub struct Search {
    cpu: Cpu,
    n: usize,
    /// The nodes from the root down, of which `depth` are in use, and the queen that leads on from each.
    path: Vec<Node>,
    queens: [Square; Board::MAX_SIZE],
    depth: usize,
}

impl Search {
    pub fn new(cpu: Cpu) -> Self {
        Self { cpu, n: 0, path: vec![], queens: [Square { row: 0, column: 0 }; _], depth: 0 }
    }

    /// On the fastest instruction set.
    pub fn fastest() -> Self {
        Self::new(Cpu::all().next().expect("any CPU runs the portable kernel"))
    }

    pub fn start(&mut self, problem: &Problem) {
        self.n = problem.size();
        self.path.resize(self.n + 1, Node::EMPTY);
        self.path[0] = Node::root(problem);
        self.depth = 1;
    }

    /// Gives `visit` the queens of each solution. Their order, and that of the solutions, depend on the problem alone.
    pub fn run(
        &mut self,
        nodes: u64,
        should_stop: &dyn Fn() -> bool,
        visit: impl FnMut(&[Square]) -> ControlFlow<()>,
    ) -> Outcome {
        self.cpu.run(Run { search: self, nodes, should_stop, visit })
    }

    /// The queens that lead to each part of the tree which has not been searched, the largest parts first.
    pub fn remainder(&self) -> impl Iterator<Item = Vec<Square>> {
        self.path[..self.depth].iter().enumerate().flat_map(move |(depth, node)| {
            node.choices.iter().map(move |choice| [&self.queens[..depth], &[node.square(choice)]].concat())
        })
    }

    #[inline(always)]
    fn walk(
        &mut self,
        nodes: u64,
        should_stop: &dyn Fn() -> bool,
        mut visit: impl FnMut(&[Square]) -> ControlFlow<()>,
    ) -> Outcome {
        if self.n == 0 && std::mem::take(&mut self.depth) == 1 && visit(&[]).is_break() {
            return Outcome::Stopped;
        }
        let mut has_found = false;
        for node in 1..=nodes {
            if node % PATIENCE == 0 {
                if should_stop() {
                    return Outcome::Stopped;
                } else if !std::mem::take(&mut has_found) {
                    self.depth = self.path[..self.depth].partition_point(Node::can_match);
                }
            }
            while self.depth > 0 && self.path[self.depth - 1].choices.is_empty() {
                self.depth -= 1;
            }
            let Some(above) = self.depth.checked_sub(1) else { return Outcome::Finished };
            let [parent, child, ..] = &mut self.path[above..] else {
                unreachable!("a node with a choice has an open row")
            };
            let choice = scattered(parent.choices, node);
            parent.choices = parent.choices - Lines::only(choice);
            self.queens[above] = parent.square(choice);
            child.follow(parent, choice);
            self.depth += 1;
            if child.is_solved() {
                has_found = true;
                if visit(&self.queens[..self.n]).is_break() {
                    return Outcome::Stopped;
                }
            }
        }
        Outcome::Paused
    }
}

/// One of some choices. Always taking the first would crowd the queens into a corner, and leave the last rows no room.
#[inline(always)]
fn scattered(choices: Lines, node: u64) -> usize {
    let turn = (node.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58) as u32;
    (choices.0.rotate_right(turn).trailing_zeros() + turn) as usize % 64
}

/// The search uses no vectors, but it counts bits, for which only the newer instruction sets have an instruction.
struct Run<'a, V> {
    search: &'a mut Search,
    nodes: u64,
    should_stop: &'a dyn Fn() -> bool,
    visit: V,
}

impl<V: FnMut(&[Square]) -> ControlFlow<()>> WithSimd for Run<'_, V> {
    type Output = Outcome;

    fn with_simd<S: Simd>(self, simd: S) -> Outcome {
        vectorised!(simd, self.search.walk(self.nodes, self.should_stop, self.visit))
    }
}
