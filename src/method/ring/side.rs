//! Sides on a ring, and the symmetry rules that are stated in them.

use crate::board::Lines;
use std::cmp::Ordering;

/// The lines of one parity that class A takes: bit `j` is line `2j`, or line `2j + 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Side(pub u32);

impl Side {
    pub fn contains(self, position: usize) -> bool {
        self.0 >> position & 1 == 1
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The sides of a board of size `2 * len`.
pub struct Circle {
    pub len: usize,
    /// By side, the least of its turns and of its reversal's.
    bracelets: Vec<Side>,
}

impl Circle {
    pub fn new(len: usize) -> Self {
        let mut circle = Self { len, bracelets: vec![Side(u32::MAX); 1 << len] };
        for side in (0..1 << len).map(Side) {
            if circle.bracelets[side.index()] > side {
                for by in 0..len.max(1) {
                    for image in [side, circle.reversed(side)].map(|side| circle.turned(side, by)) {
                        circle.bracelets[image.index()] = side;
                    }
                }
            }
        }
        circle
    }

    /// The sides with this many lines, in rising order.
    pub fn sides(&self, lines: usize) -> impl Iterator<Item = Side> + use<> {
        (0..1u32 << self.len).filter(move |side| side.count_ones() as usize == lines).map(Side)
    }

    /// The lines that class B takes.
    pub fn complement(&self, side: Side) -> Side {
        Side(side.0 ^ ((1 << self.len) - 1))
    }

    /// Renumbers the lines so that bit `by`, which may be `len`, becomes bit 0.
    pub fn turned(&self, side: Side, by: usize) -> Side {
        Side((side.0 >> by | side.0 << (self.len - by)) & ((1 << self.len) - 1))
    }

    pub fn reversed(&self, side: Side) -> Side {
        Side(Lines(side.0.into()).mirrored(self.len).0 as u32)
    }

    /// The same for all sides that a symmetry can exchange.
    pub fn key(&self, side: Side) -> Side {
        let is_balanced = 2 * side.0.count_ones() as usize == self.len;
        let own = self.bracelets[side.index()];
        if is_balanced { own.min(self.bracelets[self.complement(side).index()]) } else { own }
    }

    /// The lines after the last of a side.
    pub fn gap(&self, side: Side) -> usize {
        self.len - 1 - side.0.ilog2() as usize
    }

    /// A *shape* is a side with bit 0 set. This is the shape read from its last line to its first.
    pub fn mirrored(&self, shape: Side) -> Side {
        Side(self.reversed(shape).0 >> self.gap(shape))
    }

    /// 2 for a shape that stands for its mirror image too, 1 if it is its own, and 0 for any other side.
    pub fn mirror_weight(&self, side: Side) -> u32 {
        if side.contains(0) { pair_weight(side.cmp(&self.mirrored(side))) } else { 0 }
    }

    /// The same for exchanging the classes, given the even rows of the class that has no fewer lines.
    pub fn exchange_weight(&self, side: Side) -> u32 {
        let other = self.complement(side);
        match side.0.count_ones() > other.0.count_ones() {
            true => 2,
            false => pair_weight(self.bracelets[side.index()].cmp(&self.bracelets[other.index()])),
        }
    }

    /// What a cell weighs: 0 if another stands for it. The even rows and the even columns must be shapes.
    pub fn weight(&self, sides: [Side; 4]) -> u32 {
        let [even_rows, _, even_columns, _] = sides;
        let keys = sides.map(|side| self.key(side));
        if keys.iter().any(|&key| key > keys[0]) {
            return 0;
        }
        let tied = keys.iter().filter(|&&key| key == keys[0]).count() as u32;
        12 / tied
            * self.exchange_weight(even_rows)
            * self.mirror_weight(even_rows)
            * self.mirror_weight(even_columns)
    }
}

/// Of two images, the lesser stands for both.
fn pair_weight(to_image: Ordering) -> u32 {
    match to_image {
        Ordering::Less => 2,
        Ordering::Equal => 1,
        Ordering::Greater => 0,
    }
}
