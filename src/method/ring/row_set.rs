//! One set of white rows, with only the columns closed into a ring. Its tables have about half the cells
//! of the split's, since each stands for its shifts and its mirror image.

use super::columns::Columns;
use super::jobs::Rows;
use super::side::{Circle, Side};
use crate::Error;
use crate::board::Lines;
use crate::method::colour::spread::Moments;
use crate::method::colour::{Join, MOST_TERMS, Match, Matches, Multiplier, Packed, Pairing, Product, Stream};
use crate::method::pace::Pace;

/// The solutions of an empty board of even size whose white queens stand in these rows.
///
/// Half of them must be even, and neither colour may have none.
pub fn count(
    n: usize,
    white_rows: Lines,
    multiplier: &mut dyn Multiplier,
    pace: &mut Pace,
) -> Result<u128, Error> {
    let circle = &Circle::new(n / 2);
    // Turning the board over exchanges the colours, so class A may be the heavier.
    let heavier = if 2 * white_rows.len() >= n { white_rows } else { Lines::first(n) - white_rows };
    // Turning it upside down exchanges the quarters. The more crowded one makes fewer seeds.
    let even_rows = |rows: Lines| rows & Lines(u64::MAX / 3);
    let orders = [heavier, heavier.mirrored(n)];
    let rows = orders[usize::from(
        Moments::from(even_rows(orders[1])).spread() < Moments::from(even_rows(heavier)).spread(),
    )];
    let [even, odd] = [even_rows(rows), rows - even_rows(rows)].map(|rows| Side(Packed::from(rows).0));
    let sides: Vec<Side> = circle.sides(heavier.len() / 2).collect();
    let columns = &Columns::new(circle, &sides, &sides);
    let rows = Rows { circle, even, steps: 1 };
    let term = |odd: Side| vec![[Some(rows.odd(odd, 0)), None]];
    let join = AllCuts { circle, columns, sides: &sides };
    let product = Product {
        stored: vec![rows.job(rows.even_of_b(0), term(circle.complement(odd)), &columns.b)],
        streams: vec![Stream {
            job: rows.job(rows.even_of_a(), term(odd), &columns.a),
            pairing: Pairing::Any(&join),
        }],
    };
    // The cuts make A white and black by turns.
    Ok(multiplier.sums(&product, pace)?[0] / 2)
}

struct AllCuts<'a> {
    circle: &'a Circle,
    columns: &'a Columns,
    sides: &'a [Side],
}

impl Join for AllCuts<'_> {
    fn matches(&self, base: usize, scratch: &mut Vec<Match>, visit: Matches) {
        scratch.clear();
        self.columns.matches(self.circle, base, 0, self.sides, scratch);
        visit(scratch, [self.circle.mirror_weight(self.columns.a.shapes[base]); MOST_TERMS]);
    }
}
