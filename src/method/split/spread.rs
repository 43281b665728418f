//! The spread law, which rules out terms whose lines are too close together.
//!
//! The spread of q lines is q * (sum of squares) - sum². The q queens of one colour stand on distinct
//! diagonals two apart, and (r + c)² + (r - c)² = 2 (r² + c²), so the spreads of their rows and of
//! their columns add up to at least (q⁴ - q²) / 3.

use super::side::{Colour, Side};
use crate::board::Lines;
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
struct Moments {
    sum: i64,
    squares: i64,
}

impl From<Lines> for Moments {
    fn from(lines: Lines) -> Self {
        let lines = lines.iter().map(|line| line as i64);
        Self { sum: lines.clone().sum(), squares: lines.map(|line| line * line).sum() }
    }
}

/// The law for one colour in one layer.
pub struct SpreadLaw {
    queens: i64,
    even_rows: Vec<Moments>,
    odd_rows: Vec<Moments>,
    /// What the rows must reach when the columns are as widely spread as they can be.
    needed: i64,
}

impl SpreadLaw {
    /// No list of sides may be empty.
    pub fn new(sides: &[Vec<Side>; 4], colour: Colour) -> Self {
        let queens = (sides[0][0].lines(colour).len() + sides[1][0].lines(colour).len()) as i64;
        let [even_rows, odd_rows, even_columns, odd_columns]: [Vec<Moments>; 4] =
            sides.each_ref().map(|sides| sides.iter().map(|side| side.lines(colour).into()).collect());
        let needed = (queens.pow(4) - queens.pow(2)) / 3 - widest(queens, &even_columns, &odd_columns);
        Self { queens, even_rows, odd_rows, needed }
    }

    pub fn allows(&self, even_rows: usize, odd_rows: usize) -> bool {
        spread(self.queens, self.even_rows[even_rows], self.odd_rows[odd_rows]) >= self.needed
    }

    pub fn allows_any(&self) -> bool {
        widest(self.queens, &self.even_rows, &self.odd_rows) >= self.needed
    }
}

fn spread(queens: i64, even: Moments, odd: Moments) -> i64 {
    queens * (even.squares + odd.squares) - (even.sum + odd.sum).pow(2)
}

fn widest(queens: i64, even: &[Moments], odd: &[Moments]) -> i64 {
    // Of the sides with one sum, only that with the largest squares can be the widest.
    let [even, odd] = [even, odd].map(|sides| {
        let mut best = BTreeMap::new();
        for &side in sides {
            let best: &mut Moments = best.entry(side.sum).or_insert(side);
            best.squares = best.squares.max(side.squares);
        }
        best.into_values().collect::<Vec<_>>()
    });
    even.iter().flat_map(|&even| odd.iter().map(move |&odd| spread(queens, even, odd))).max().unwrap_or(0)
}
