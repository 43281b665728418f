//! One term of the colour split, a placement at a time. It shares no code with the multiplier, and uses
//! no law but the rules of the game.

use crate::board::{Lines, Problem};
use crate::error::refill;
use crate::{Cancel, Error};

/// The solutions in which one colour's queens take certain rows.
pub struct Term<'a> {
    pub problem: &'a Problem,
    /// The parity of row + column on that colour.
    pub colour: usize,
    pub rows: Lines,
    /// The sets of even columns that it may take, and of odd ones. Bit `j` is column `2j` or `2j + 1`.
    pub sides: [&'a [usize]; 2],
}

impl Term<'_> {
    /// Adds up, over the solutions, the weight of their two sides' places in `sides`.
    pub fn sum(&self, weight: impl Fn(usize, usize) -> u32, cancel: &Cancel) -> Result<u128, Error> {
        let n = self.problem.size();
        let width = self.sides[1].len();
        let mut counts = vec![];
        refill(&mut counts, self.sides[0].len() * width, 0u64)?;
        self.search(self.colour, self.rows, [0; 2], cancel)
            .run(&mut |even, odd| counts[even * width + odd] += 1);
        let mut sum = 0;
        let all_columns = [n.div_ceil(2), n / 2].map(|columns| (1 << columns) - 1);
        let other = self.search(1 - self.colour, Lines::first(n) - self.rows, all_columns, cancel);
        other.run(&mut |even, odd| {
            sum += u128::from(counts[even * width + odd]) * u128::from(weight(even, odd))
        });
        cancel.check().map(|()| sum)
    }

    /// `flips` turns the sides into the columns that this colour takes.
    fn search<'a>(&self, colour: usize, rows: Lines, flips: [usize; 2], cancel: &'a Cancel) -> Search<'a> {
        let n = self.problem.size();
        let usable = |row: usize| {
            self.problem.rows[row].iter().filter(|column| (row + column) % 2 == colour).collect()
        };
        let mut rows: Vec<(usize, Lines)> = rows.iter().map(|row| (row, usable(row))).collect();
        rows.sort_by_key(|&(row, _)| (row % 2, (2 * row + 1).abs_diff(n)));
        let places = [0, 1].map(|parity| {
            let mut places = vec![Place::Nowhere; 1 << n.div_ceil(2)];
            for (place, side) in self.sides[parity].iter().enumerate() {
                places[side ^ flips[parity]] = Place::Side(place as u16);
            }
            for set in (1..places.len()).rev() {
                if places[set] != Place::Nowhere {
                    Lines(set as u64).iter().for_each(|column| places[set ^ 1 << column] = Place::Within);
                }
            }
            places
        });
        Search { rows, places, cancel }
    }
}

/// How a set of columns stands to the sides.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Nowhere,
    Within,
    Side(u16),
}

struct Search<'a> {
    /// Each with its usable columns.
    rows: Vec<(usize, Lines)>,
    /// By parity and set of columns.
    places: [Vec<Place>; 2],
    cancel: &'a Cancel,
}

impl Search<'_> {
    fn run(&self, visit: &mut impl FnMut(usize, usize)) {
        self.place(&self.rows, [0; 3], [0; 2], visit);
    }

    fn place(
        &self,
        rows: &[(usize, Lines)],
        [columns, rising, falling]: [u64; 3],
        sets: [usize; 2],
        visit: &mut impl FnMut(usize, usize),
    ) {
        let Some((&(row, usable), rest)) = rows.split_first() else {
            if let [Place::Side(even), Place::Side(odd)] = [self.places[0][sets[0]], self.places[1][sets[1]]]
            {
                visit(even.into(), odd.into());
            }
            return;
        };
        if rest.len() > 6 && self.cancel.is_cancelled() {
            return;
        }
        for column in (usable - Lines(columns | rising >> row | falling >> (32 - row))).iter() {
            let queen = 1 << column;
            let mut sets = sets;
            sets[column % 2] |= 1 << (column / 2);
            if self.places[column % 2][sets[column % 2]] != Place::Nowhere {
                self.place(
                    rest,
                    [columns | queen, rising | queen << row, falling | queen << (32 - row)],
                    sets,
                    visit,
                );
            }
        }
    }
}
