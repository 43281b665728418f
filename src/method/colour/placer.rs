//! Listing the placements of a quarter in one set of columns.

use super::quarter::{Diagonals, Packed, Row};
use std::ops::BitOr;
use std::sync::LazyLock;

/// The rows that are filled all at once. Their orders fit the bits of a `u128`.
const TAIL: usize = 5;

/// The ways to give five columns to five rows. Those that move only the first k come first.
struct Orders {
    /// By order and row, the place of its column among the five.
    places: [[u8; TAIL]; 128],
    /// By row and place, the orders that have it.
    with: [[u128; TAIL]; TAIL],
}

static ORDERS: LazyLock<Orders> = LazyLock::new(|| {
    let mut all = vec![std::array::from_fn::<u8, TAIL, _>(|place| place as u8)];
    for last in 1..TAIL {
        let earlier = all.len();
        for (other, order) in (0..last).flat_map(|other| (0..earlier).map(move |order| (other, order))) {
            let mut places = all[order];
            places.swap(last, other);
            all.push(places);
        }
    }
    let with = |row: usize, place: usize| {
        (0..all.len()).map(|order| u128::from(usize::from(all[order][row]) == place) << order).sum()
    };
    Orders {
        places: std::array::from_fn(|order| all[order % all.len()]),
        with: std::array::from_fn(|row| std::array::from_fn(|place| with(row, place))),
    }
});

/// Each pair of `0..count`, so that those of a smaller count come first.
fn pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(|second| (0..second).map(move |first| [first, second]))
}

pub struct Placer {
    rows: Vec<Row>,
    /// By pair of places and the distance of their columns, the orders in which the last rows' queens
    /// there attack each other.
    attacking: Vec<[u128; Packed::CAPACITY]>,
}

impl Placer {
    pub fn new(rows: Vec<Row>) -> Self {
        let with = &ORDERS.with;
        let tail = &rows[rows.len().saturating_sub(TAIL)..];
        let mut attacking = bytemuck::zeroed_vec::<[u128; Packed::CAPACITY]>(pairs(tail.len()).count());
        for [upper, lower] in pairs(tail.len()) {
            let distance = tail[upper].line.abs_diff(tail[lower].line) as usize / 2;
            for (attacking, [a, b]) in attacking.iter_mut().zip(pairs(tail.len())) {
                attacking[distance] |= with[upper][a] & with[lower][b] | with[upper][b] & with[lower][a];
            }
        }
        Self { rows, attacking }
    }

    /// Adds to `found` each way to put a queen in each row and each of `columns`.
    pub fn place(&self, columns: Packed, found: &mut Vec<Diagonals>) {
        debug_assert_eq!(self.rows.len(), columns.len());
        self.go_on(0, Diagonals::NONE, columns, found);
    }

    fn go_on(&self, row: usize, placed: Diagonals, columns: Packed, found: &mut Vec<Diagonals>) {
        match self.rows.len() - row {
            0 => found.push(placed),
            1 => self.finish::<1>(placed, columns, found),
            2 => self.finish::<2>(placed, columns, found),
            3 => self.finish::<3>(placed, columns, found),
            4 => self.finish::<4>(placed, columns, found),
            TAIL => self.finish::<TAIL>(placed, columns, found),
            _ => {
                for column in (columns & self.rows[row].spared_by(placed)).iter() {
                    let queen = self.rows[row].diagonals(column);
                    self.go_on(row + 1, placed | queen, columns - Packed::only(column), found);
                }
            }
        }
    }

    /// Strikes out the orders of the last rows that have an attack, and lists the rest.
    fn finish<const LEFT: usize>(&self, placed: Diagonals, wanted: Packed, found: &mut Vec<Diagonals>) {
        let orders = &*ORDERS;
        let rows: &[Row; LEFT] = self.rows.last_chunk().expect("so many are left");
        let attacking = &self.attacking[..LEFT * (LEFT - 1) / 2];
        let mut columns = [0; 8];
        let mut left = wanted.0;
        for column in &mut columns[..LEFT] {
            *column = left.trailing_zeros() as usize % Packed::CAPACITY;
            left &= left.wrapping_sub(1);
        }
        let mut sound = (1u128 << (1..=LEFT).product::<usize>()) - 1;
        for later in 0..LEFT {
            let free = rows[later].spared_by(placed);
            if self.rows.len() > LEFT || wanted - free != Packed(0) {
                for (&column, &with) in columns[..LEFT].iter().zip(&orders.with[later]) {
                    sound &= !with | u128::from(free.contains(column)).wrapping_neg();
                }
            }
            for earlier in 0..later {
                let distance = (columns[later] - columns[earlier]) % Packed::CAPACITY;
                sound &= !attacking[later * (later - 1) / 2 + earlier][distance];
            }
        }
        while sound != 0 {
            let places = &orders.places[sound.trailing_zeros() as usize % 128];
            sound &= sound - 1;
            let queen = |row: usize| rows[row].diagonals(columns[usize::from(places[row]) % 8]);
            found.push((0..LEFT).map(queen).fold(placed, BitOr::bitor));
        }
    }
}
