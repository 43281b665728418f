//! A unit's sum as that of ordinary boards, one for each pair of cuts. Nothing is shared between them.

use super::side::Side;
use super::{DIVISOR, Ring, Unit};
use crate::board::{Lines, Problem};
use crate::method::colour::scalar::Term;
use crate::{Cancel, Error};

pub fn count_unit(ring: &Ring, unit: usize, cancel: &Cancel) -> Result<u128, Error> {
    if ring.size() == 0 {
        return Term { problem: &Problem::open(0), colour: 0, rows: Lines::NONE, sides: [&[0]; 2] }
            .sum(|_, _| DIVISOR, cancel);
    }
    let Unit { family, strip, block } = ring.unit(unit);
    let partners = ring.partners(family);
    let term = |&odd_rows: &Side| {
        count_term(ring, [family.even_rows, odd_rows], [&partners[block.clone()], partners], cancel)
    };
    ring.odd_rows(family)[strip].iter().map(term).sum()
}

/// The weighted solutions with these even and odd rows, and even and odd columns among those given, over
/// all cuts in the gaps.
pub fn count_term(
    ring: &Ring,
    rows: [Side; 2],
    columns: [&[Side]; 2],
    cancel: &Cancel,
) -> Result<u128, Error> {
    let circle = &ring.circle;
    let n = ring.size();
    let problem = &Problem::open(n);
    // With the cut in the gap, the first of the even columns on the board is line 0 of the ring.
    let shape = |side: usize| Side(side as u32 >> side.trailing_zeros());
    let any: Vec<usize> = columns[1].iter().map(|side| side.index()).collect();
    let kept: Vec<usize> = columns[0]
        .iter()
        .map(|side| side.index())
        .filter(|&side| circle.mirror_weight(shape(side)) > 0)
        .collect();
    let mut sum = 0;
    for first_row in 0..2 * circle.gap(rows[0]) + 2 {
        let is_taken = |row: &usize| {
            let line = (row + n - first_row) % n;
            rows[line % 2].contains(line / 2)
        };
        for parity in 0..2 {
            let sides = if parity == 0 { [&kept[..], &any] } else { [&any[..], &kept] };
            let term = Term {
                problem,
                colour: (first_row + parity) % 2,
                rows: (0..n).filter(is_taken).collect(),
                sides,
            };
            // A key does not depend on where its side begins.
            let weight = |even: usize, odd: usize| {
                let [even, odd] = if parity == 0 { [even, odd] } else { [odd, even] };
                circle.weight([rows[0], rows[1], shape(kept[even]), columns[1][odd]])
            };
            sum += term.sum(weight, cancel)?;
        }
    }
    Ok(sum)
}
