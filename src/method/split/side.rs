//! Sides: the even or the odd lines that the white queens use.

use crate::board::{Lines, Problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// Row + column is even.
    White,
    Black,
}

impl Colour {
    pub const BOTH: [Self; 2] = [Self::White, Self::Black];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// The columns in which this colour's queens of these rows stand.
    pub fn columns_of(self, rows: Parity) -> Parity {
        Parity::of(rows as usize + self as usize)
    }

    /// The lines that cross `line` on this colour.
    pub fn crossing(self, line: usize, n: usize) -> Lines {
        Parity::of(line + self as usize).lines(n)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parity {
    Even,
    Odd,
}

impl Parity {
    pub fn of(line: usize) -> Self {
        if line.is_multiple_of(2) { Self::Even } else { Self::Odd }
    }

    pub fn lines(self, n: usize) -> Lines {
        Lines(0x5555_5555_5555_5555 << self as usize) & Lines::first(n)
    }
}

/// Lines of one parity, dealt out to the two colours.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    /// By colour.
    pub lines: [Lines; 2],
    /// The side as a number in which the more central lines are the higher bits. Sides that are
    /// close in it agree in their central lines, and so share their lists.
    pub number: u32,
    /// The same for all sides that the symmetry rules treat as equal.
    pub key: u32,
    /// For odd n, whether the flip changes the side.
    pub has_twin: bool,
}

impl Side {
    pub fn lines(&self, colour: Colour) -> Lines {
        self.lines[colour as usize]
    }

    /// Its lines turned end for end on a board of odd size. The rest is kept.
    pub fn mirrored(&self, n: usize) -> Self {
        Self { lines: self.lines.map(|lines| lines.mirrored(n)), ..*self }
    }
}

/// The even or odd rows, or columns, of a problem.
pub struct Axis {
    n: usize,
    /// From the border inwards.
    lines: Vec<usize>,
    /// By colour, the lines with no usable square of that colour.
    barren: [Lines; 2],
}

impl Axis {
    /// Even rows, odd rows, even columns, odd columns.
    pub fn all(problem: &Problem) -> [Self; 4] {
        let n = problem.size();
        let columns: Vec<Lines> = (0..n).map(|column| problem.column(column)).collect();
        let axis = |usable: &[Lines], parity: Parity| {
            let mut lines: Vec<usize> = parity.lines(n).iter().collect();
            lines.sort_by_key(|&line| std::cmp::Reverse(from_centre(line, n)));
            let is_barren =
                |line: usize, colour: Colour| (usable[line] & colour.crossing(line, n)).is_empty();
            let barren = Colour::BOTH
                .map(|colour| lines.iter().copied().filter(|&line| is_barren(line, colour)).collect());
            Self { n, lines, barren }
        };
        let rows = &problem.rows;
        [
            axis(rows, Parity::Even),
            axis(rows, Parity::Odd),
            axis(&columns, Parity::Even),
            axis(&columns, Parity::Odd),
        ]
    }

    /// Every side with this many white lines that leaves each line a usable square, keyed by its number.
    pub fn sides(&self, white_lines: usize) -> Vec<Side> {
        let all: Lines = self.lines.iter().copied().collect();
        let side = |number: u32| {
            let white: Lines = Lines(number.into()).iter().map(|bit| self.lines[bit]).collect();
            Side { lines: [white, all - white], number, key: number, has_twin: false }
        };
        let is_usable =
            |side: &Side| (0..2).all(|colour| (side.lines[colour] & self.barren[colour]).is_empty());
        (0..1u32 << self.lines.len())
            .filter(|number| number.count_ones() as usize == white_lines)
            .map(side)
            .filter(is_usable)
            .collect()
    }

    /// The number of the side with the colours exchanged.
    pub fn complement(&self, side: &Side) -> u32 {
        side.number ^ ((1 << self.lines.len()) - 1)
    }

    /// The number of the side turned end for end, which for odd n keeps the parity.
    pub fn flipped(&self, side: &Side) -> u32 {
        let is_white = |bit: &usize| side.lines[0].contains(self.n - 1 - self.lines[*bit]);
        (0..self.lines.len()).filter(is_white).map(|bit| 1 << bit).sum()
    }
}

/// Orders lines from the centre outwards.
pub fn from_centre(line: usize, n: usize) -> (usize, usize) {
    ((2 * line + 1).abs_diff(n), line)
}
