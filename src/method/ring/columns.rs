//! Where a pair of column rings and a cut stand in each class's tables.
//!
//! A class numbers the columns so that its first quarter's begin at line 0. They are its *base*, and of
//! a base and its mirror image only one is kept. The second quarter's columns lie between them, and
//! those in the base's gap fall on the near side of line 0 or on the far side, as the cut decides.

use super::side::{Circle, Side};
use crate::method::colour::{Base, Lattice, Match, Packed};

const MISSING: u32 = u32::MAX;

/// The cells of one class.
pub struct Frame {
    pub shapes: Vec<Side>,
    pub bases: Vec<Base>,
    pub lattice: Lattice,
    /// The packed column that lies just after line 0.
    pub origin: usize,
    /// By how many of the second quarter's lines lie between the cut and line 0, and by side: its target.
    targets: Vec<Vec<u32>>,
}

impl Frame {
    /// Both lists must hold every turn and reversal of their sides.
    pub fn new(
        circle: &Circle,
        first: impl Iterator<Item = Side>,
        second: impl Iterator<Item = Side>,
    ) -> Self {
        let shapes: Vec<Side> = first.filter(|&side| circle.mirror_weight(side) > 0).collect();
        let origin =
            shapes.iter().map(|&shape| circle.gap(shape) + 1).max().expect("every side turns into a shape");
        let mut second: Vec<Side> = second.collect();
        second.sort_unstable();
        let mut columns = vec![];
        let mut reaches = vec![];
        let mut targets: Vec<Vec<u32>> = vec![];
        for before in 0..=origin {
            // Unless the line that has just come round is taken, the columns are where they were.
            let mut numbers = targets.last().cloned().unwrap_or_else(|| vec![MISSING; 1 << circle.len]);
            for &side in second.iter().filter(|side| before == 0 || side.contains(0)) {
                numbers[circle.turned(side, before).index()] = columns.len() as u32;
                columns.push(Packed(side.0 << (origin - before)));
            }
            targets.push(numbers);
            reaches.push(columns.len());
        }
        let base = |&shape: &Side| Base { columns: Packed(shape.0), reach: reaches[circle.gap(shape) + 1] };
        Self {
            bases: shapes.iter().map(base).collect(),
            shapes,
            lattice: Lattice::new(columns),
            origin,
            targets,
        }
    }

    /// The target of a side when the cut is this many lines before line 0.
    #[inline(always)]
    fn target(&self, side: Side, cut: usize) -> u32 {
        self.targets[cut.div_ceil(2)][side.index()]
    }
}

/// Where class B's cell is, but for class A's even columns.
#[derive(Clone, Copy)]
struct Bearing {
    base: u32,
    /// How B's second quarter is turned; from `circle.len` on, it is reversed first.
    turn: u8,
    cut: u8,
}

/// The cells of both classes for some even columns, with all the odd ones that may go with them.
pub struct Columns {
    pub a: Frame,
    pub b: Frame,
    /// By odd columns and cut.
    bearings: Vec<Bearing>,
}

impl Columns {
    pub fn new(circle: &Circle, even: &[Side], odd: &[Side]) -> Self {
        let len = circle.len;
        let complement = |&side: &Side| circle.complement(side);
        let a = Frame::new(circle, even.iter().copied(), odd.iter().copied());
        let b = Frame::new(circle, odd.iter().map(complement), even.iter().map(complement));
        let mut bases = vec![MISSING; 1 << len];
        b.shapes.iter().enumerate().for_each(|(base, shape)| bases[shape.index()] = base as u32);
        // B's first quarter has the odd columns, so its lines are numbered from one further on.
        let bearing = |side: Side, cut: usize| {
            let start = len - cut.div_ceil(2);
            let skipped = circle.turned(side, start).0.trailing_zeros() as usize;
            let first = (start + skipped) % len;
            let shape = circle.turned(side, first);
            let cut = 2 * skipped + (cut + 1) % 2;
            let gap = circle.gap(shape);
            let (shape, turn, cut) = match circle.mirror_weight(shape) {
                0 => (circle.mirrored(shape), len + (gap + len - first) % len, 2 * gap + 1 - cut),
                _ => (shape, (first + 1) % len, cut),
            };
            Bearing { base: bases[shape.index()], turn: turn as u8, cut: cut as u8 }
        };
        let bearings =
            odd.iter().map(complement).flat_map(|side| (0..2 * a.origin).map(move |cut| bearing(side, cut)));
        Self { bearings: bearings.collect(), a, b }
    }

    /// Adds the matches of one of A's bases with the odd columns `odd`, which begin at place `first` of theirs.
    pub fn matches(
        &self,
        circle: &Circle,
        base: usize,
        first: usize,
        odd: &[Side],
        matches: &mut Vec<Match>,
    ) {
        let shape = self.a.shapes[base];
        let rest = circle.complement(shape);
        let mut turns = [rest; 32];
        for by in 0..circle.len {
            turns[by] = circle.turned(rest, by);
            turns[circle.len + by] = circle.turned(circle.reversed(rest), by);
        }
        let cuts = 2 * circle.gap(shape) + 2;
        for (&side, bearings) in odd.iter().zip(self.bearings.chunks_exact(2 * self.a.origin).skip(first)) {
            matches.extend(bearings[..cuts].iter().enumerate().map(|(cut, bearing)| Match {
                target: self.a.target(side, cut),
                stored_base: bearing.base,
                stored_target: self.b.target(turns[usize::from(bearing.turn) % 32], bearing.cut.into()),
            }));
        }
    }
}
