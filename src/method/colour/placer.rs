//! Listing the placements of a quarter in one set of columns.

use super::quarter::{Diagonals, Packed, Row};
use std::sync::LazyLock;

/// The rows that are filled all at once. Their orders fit the bits of a `u128`.
const TAIL: usize = 5;

/// Queens in a quarter that do not attack each other.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub diagonals: Diagonals,
    /// Four bits for each of the first sixteen rows.
    columns: u64,
}

impl Placement {
    fn queen(rows: &[Row], row: usize, column: usize) -> Self {
        Self { diagonals: rows[row].diagonals(column), columns: (column as u64 % 16) << (4 * row) }
    }

    /// The packed column of a row's queen, if that is below 16.
    #[inline(always)]
    pub fn column(self, row: usize) -> usize {
        (self.columns >> (4 * row) & 15) as usize
    }

    /// Those of the first rows, as one number.
    pub fn first_columns(self, rows: usize) -> usize {
        self.columns as usize & ((1 << (4 * rows)) - 1)
    }

    #[inline(always)]
    fn with(self, other: Self) -> Self {
        Self { diagonals: self.diagonals | other.diagonals, columns: self.columns | other.columns }
    }
}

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
    pub rows: Vec<Row>,
    /// By each of the last rows and column, that queen alone.
    last_queens: Vec<Placement>,
    /// By pair of places and the distance of their columns, the orders in which the last rows' queens
    /// there attack each other.
    attacking: Vec<[u128; Packed::CAPACITY]>,
}

impl Placer {
    pub fn new(rows: Vec<Row>) -> Self {
        let with = &ORDERS.with;
        let first = rows.len().saturating_sub(TAIL);
        let tail = &rows[first..];
        let mut attacking = bytemuck::zeroed_vec::<[u128; Packed::CAPACITY]>(pairs(tail.len()).count());
        for [upper, lower] in pairs(tail.len()) {
            let distance = tail[upper].line.abs_diff(tail[lower].line) as usize / 2;
            for (attacking, [a, b]) in attacking.iter_mut().zip(pairs(tail.len())) {
                attacking[distance] |= with[upper][a] & with[lower][b] | with[upper][b] & with[lower][a];
            }
        }
        let mut last_queens = Vec::with_capacity(tail.len() * Packed::CAPACITY);
        for row in first..rows.len() {
            last_queens.extend((0..Packed::CAPACITY).map(|column| Placement::queen(&rows, row, column)));
        }
        Self { rows, last_queens, attacking }
    }

    /// Adds to `found` each way to put a queen in each row and each of `columns`.
    #[inline(always)]
    pub fn place(&self, columns: Packed, found: &mut Vec<Placement>) {
        debug_assert_eq!(self.rows.len(), columns.len());
        match self.rows.len() {
            0 => found.push(Placement::default()),
            1 => self.finish::<1>(Placement::default(), columns, found),
            2 => self.finish::<2>(Placement::default(), columns, found),
            3 => self.finish::<3>(Placement::default(), columns, found),
            4 => self.finish::<4>(Placement::default(), columns, found),
            rows => self.search(rows - TAIL, columns, found),
        }
    }

    /// Goes depth first through the rows before the tail. It does not recurse, so that it can be inlined
    /// where fast bit instructions are enabled.
    #[inline(always)]
    fn search(&self, depth: usize, mut columns: Packed, found: &mut Vec<Placement>) {
        // By row: the queens before it, the columns that they leave, and those still to try.
        let mut stack = [(Placement::default(), columns, columns); Packed::CAPACITY / 2 - TAIL];
        let mut placed = Placement::default();
        let mut open = 0;
        loop {
            if open == depth {
                self.finish::<TAIL>(placed, columns, found);
            } else {
                stack[open] = (placed, columns, columns & self.rows[open].spared_by(placed.diagonals));
                open += 1;
            }
            let Some(row) = stack[..open].iter().rposition(|(.., untried)| untried.0 != 0) else { return };
            let (before, left, untried) = &mut stack[row];
            let column = untried.0.trailing_zeros() as usize;
            *untried = *untried - Packed::only(column);
            placed = before.with(Placement::queen(&self.rows, row, column));
            columns = *left - Packed::only(column);
            open = row + 1;
        }
    }

    /// Strikes out the orders of the last rows that have an attack, and lists the rest.
    #[inline(always)]
    fn finish<const LEFT: usize>(&self, placed: Placement, wanted: Packed, found: &mut Vec<Placement>) {
        let orders = &*ORDERS;
        let rows: &[Row; LEFT] = self.rows.last_chunk().expect("so many are left");
        let queens = &self.last_queens.as_chunks::<{ Packed::CAPACITY }>().0[..LEFT];
        let attacking = &self.attacking[..LEFT * (LEFT - 1) / 2];
        let mut columns = [0; 8];
        let mut left = wanted.0;
        for column in &mut columns[..LEFT] {
            *column = left.trailing_zeros() as usize % Packed::CAPACITY;
            left &= left.wrapping_sub(1);
        }
        let mut sound = (1u128 << (1..=LEFT).product::<usize>()) - 1;
        for later in 0..LEFT {
            let free = rows[later].spared_by(placed.diagonals);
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
            let queen = |row: usize| queens[row][columns[usize::from(places[row]) % 8] % Packed::CAPACITY];
            found.push((0..LEFT).map(queen).fold(placed, Placement::with));
        }
    }
}
