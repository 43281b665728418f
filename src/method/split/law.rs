//! The spread law for the terms of a layer.

use super::side::{Colour, Side};
use crate::method::colour::spread::{Moments, least_spread, widest};

/// The law for one colour.
pub struct SpreadLaw {
    even_rows: Vec<Moments>,
    odd_rows: Vec<Moments>,
    /// What the rows must reach when the columns are as widely spread as they can be.
    needed: i64,
}

impl SpreadLaw {
    /// No list of sides may be empty.
    pub fn new(sides: &[Vec<Side>; 4], colour: Colour) -> Self {
        let queens = sides[0][0].lines(colour).len() + sides[1][0].lines(colour).len();
        let [even_rows, odd_rows, even_columns, odd_columns]: [Vec<Moments>; 4] =
            sides.each_ref().map(|sides| sides.iter().map(|side| side.lines(colour).into()).collect());
        Self { even_rows, odd_rows, needed: least_spread(queens) - widest(&even_columns, &odd_columns) }
    }

    pub fn allows(&self, even_rows: usize, odd_rows: usize) -> bool {
        (self.even_rows[even_rows] + self.odd_rows[odd_rows]).spread() >= self.needed
    }

    pub fn allows_any(&self) -> bool {
        widest(&self.even_rows, &self.odd_rows) >= self.needed
    }
}
