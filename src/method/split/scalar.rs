//! A unit's sum without the multiplier: the check on it.

use super::Unit;
use super::side::{Colour, Parity, Side};
use crate::board::Problem;
use crate::method::colour::scalar::Term;
use crate::{Cancel, Error};

/// It also counts the unit's terms that the spread law rules out.
pub fn count_unit(problem: &Problem, unit: &Unit, cancel: &Cancel) -> Result<u128, Error> {
    let Unit { layer, even_rows, .. } = *unit;
    let sides = [Parity::Even, Parity::Odd].map(|parity| {
        let packed = |side: &Side| side.lines(Colour::White).iter().map(|column| 1 << (column / 2)).sum();
        let reach = layer.reach(even_rows).columns[parity as usize];
        layer.columns(parity)[..reach].iter().map(packed).collect::<Vec<usize>>()
    });
    let term = |odd_rows: usize| {
        let rows = layer.even_rows()[even_rows].lines(Colour::White)
            | layer.odd_rows()[odd_rows].lines(Colour::White);
        let term = Term { problem, colour: 0, rows, sides: [&sides[0], &sides[1]] };
        term.sum(|even, odd| layer.weight([even_rows, odd_rows, even, odd]), cancel)
    };
    unit.odd_rows.clone().map(term).sum()
}
