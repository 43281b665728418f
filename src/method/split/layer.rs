//! Layers: the terms and cells with one number of white queens, their symmetry rules and weights.

use super::law::SpreadLaw;
use super::side::{Axis, Colour, Parity, Side};
use crate::board::Problem;

/// Which rules choose one solution to stand for its images.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Symmetry {
    /// A constrained board, or n = 0: every cell counts once.
    None,
    /// The symmetries permute all four sides. The even rows take the largest key.
    EvenBoard,
    /// The symmetries flip and exchange the even sides. The even rows take the larger key.
    OddBoard,
}

impl Symmetry {
    pub fn of(problem: &Problem) -> Self {
        match problem.size() {
            n if n == 0 || !problem.is_open() => Self::None,
            n if n % 2 == 0 => Self::EvenBoard,
            _ => Self::OddBoard,
        }
    }

    /// The factor that keeps weights whole.
    pub fn divisor(self) -> u128 {
        if self == Self::EvenBoard { 3 } else { 1 }
    }
}

/// How many sides of each other kind, from the lowest rank, go with one set of even rows.
#[derive(Clone, Copy)]
pub struct Reach {
    pub odd_rows: usize,
    /// By parity.
    pub columns: [usize; 2],
}

/// A side's *rank* is its place in its list.
pub struct Layer {
    symmetry: Symmetry,
    /// Even rows, odd rows, even columns and odd columns, each in order of key.
    sides: [Vec<Side>; 4],
    /// By rank of the even rows.
    reaches: Vec<Reach>,
    /// By colour.
    laws: [SpreadLaw; 2],
}

impl Layer {
    /// The layers that may hold solutions, from the middle outwards.
    pub fn all(problem: &Problem) -> Vec<Self> {
        let n = problem.size();
        let symmetry = Symmetry::of(problem);
        let axes = Axis::all(problem);
        let fewest = if symmetry == Symmetry::EvenBoard { n.div_ceil(4) } else { 0 };
        let mut order: Vec<usize> = (fewest..=n / 2).collect();
        order.sort_by_key(|k| (4 * k + n % 2).abs_diff(n));
        order.into_iter().filter_map(|k| Self::new(n, k, symmetry, &axes)).collect()
    }

    /// The layer with `k` white queens in odd rows.
    fn new(n: usize, k: usize, symmetry: Symmetry, axes: &[Axis; 4]) -> Option<Self> {
        let mut sides = [0, 1, 2, 3].map(|kind| {
            let axis = &axes[kind];
            let is_even = kind % 2 == 0;
            let mut sides = axis.sides(if is_even { k + n % 2 } else { k });
            if symmetry == Symmetry::EvenBoard && 4 * k == n {
                sides.iter_mut().for_each(|side| side.key = side.number.min(axis.complement(side)));
                sides.sort_by_key(|side| side.key);
            } else if symmetry == Symmetry::OddBoard && is_even {
                sides.retain(|side| side.number <= axis.flipped(side));
                sides.iter_mut().for_each(|side| side.has_twin = side.number != axis.flipped(side));
            }
            sides
        });
        sides[0].retain(|side| side.key == side.number);
        if sides.iter().any(Vec::is_empty) {
            return None;
        }
        let laws = Colour::BOTH.map(|colour| SpreadLaw::new(&sides, colour));
        laws.iter().all(SpreadLaw::allows_any).then(|| {
            let reaches = sides[0].iter().map(|even_rows| reach(symmetry, &sides, even_rows.key)).collect();
            Self { symmetry, sides, reaches, laws }
        })
    }

    pub fn even_rows(&self) -> &[Side] {
        &self.sides[0]
    }

    pub fn odd_rows(&self) -> &[Side] {
        &self.sides[1]
    }

    pub fn columns(&self, parity: Parity) -> &[Side] {
        &self.sides[2 + parity as usize]
    }

    pub fn reach(&self, even_rows: usize) -> Reach {
        self.reaches[even_rows]
    }

    /// Whether a term is within reach, and the spread law lets it have solutions.
    pub fn is_live(&self, even_rows: usize, odd_rows: usize) -> bool {
        odd_rows < self.reach(even_rows).odd_rows
            && self.laws.iter().all(|law| law.allows(even_rows, odd_rows))
    }

    /// How many solutions, times the divisor, each solution of a cell within reach stands for.
    #[inline(always)]
    pub fn weight(&self, ranks: [usize; 4]) -> u32 {
        let side = |kind: usize| &self.sides[kind][ranks[kind]];
        let is_tied = |kind: usize| side(kind).key == side(0).key;
        match self.symmetry {
            Symmetry::None => 1,
            Symmetry::EvenBoard => [24, 12, 8, 6][(1..4).filter(|&kind| is_tied(kind)).count()],
            Symmetry::OddBoard => {
                1 << (u8::from(side(0).has_twin) + u8::from(side(2).has_twin) + u8::from(!is_tied(2)))
            }
        }
    }
}

fn reach(symmetry: Symmetry, sides: &[Vec<Side>; 4], key: u32) -> Reach {
    let within = |kind: usize, limit: u32| match (symmetry, kind) {
        (Symmetry::EvenBoard, _) | (Symmetry::OddBoard, 2) => {
            sides[kind].partition_point(|side| side.key < limit)
        }
        _ => sides[kind].len(),
    };
    Reach { odd_rows: within(1, key + 1), columns: [within(2, key + 1), within(3, key + 1)] }
}
