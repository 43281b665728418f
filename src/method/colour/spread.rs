//! The spread law, which rules out lines that are too close together.
//!
//! The spread of q lines is q * (sum of squares) - sum². The q queens of one colour stand on distinct
//! diagonals two apart, and (r + c)² + (r - c)² = 2 (r² + c²), so the spreads of their rows and of
//! their columns add up to at least (q⁴ - q²) / 3.

use crate::board::Lines;
use std::collections::BTreeMap;
use std::ops::Add;

/// What decides the spread of some lines.
#[derive(Clone, Copy, Default)]
pub struct Moments {
    lines: i64,
    sum: i64,
    squares: i64,
}

impl Moments {
    pub fn of(lines: impl Iterator<Item = i64>) -> Self {
        lines.map(|line| Self { lines: 1, sum: line, squares: line * line }).fold(Self::default(), Add::add)
    }

    pub fn spread(self) -> i64 {
        self.lines * self.squares - self.sum * self.sum
    }

    pub fn variance(self) -> f64 {
        self.spread() as f64 / (self.lines * self.lines).max(1) as f64
    }
}

impl From<Lines> for Moments {
    fn from(lines: Lines) -> Self {
        Self::of(lines.iter().map(|line| line as i64))
    }
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            lines: self.lines + other.lines,
            sum: self.sum + other.sum,
            squares: self.squares + other.squares,
        }
    }
}

/// What the spreads of the rows and the columns of this many queens must add up to.
pub fn least_spread(queens: usize) -> i64 {
    let queens = queens as i64;
    (queens.pow(4) - queens.pow(2)) / 3
}

/// The largest spread of one set of `even` with one of `odd`. The sets of each list are equally large.
pub fn widest(even: &[Moments], odd: &[Moments]) -> i64 {
    // Of the sets with one sum, only that with the largest squares can be the widest.
    let [even, odd] = [even, odd].map(|sets| {
        let mut best = BTreeMap::new();
        for &set in sets {
            let best: &mut Moments = best.entry(set.sum).or_insert(set);
            best.squares = best.squares.max(set.squares);
        }
        best.into_values().collect::<Vec<_>>()
    });
    even.iter().flat_map(|&even| odd.iter().map(move |&odd| (even + odd).spread())).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;

    /// Any queens of one colour are two lists of different diagonals. Neighbouring ones meet the law exactly.
    #[test]
    fn queens_on_different_diagonals_obey_the_law() {
        let mut rng = Rng::with_seed(1);
        for (queens, slack) in (1..=32).flat_map(|queens| (0..40).map(move |round| (queens, round % 4))) {
            let [falling, rising] = [(); 2].map(|()| {
                let mut diagonals = Vec::from_iter(0..(queens + slack) as i64);
                rng.shuffle(&mut diagonals);
                diagonals
            });
            let squares = || falling.iter().zip(&rising).take(queens);
            let rows = Moments::of(squares().map(|(falling, rising)| rising - falling));
            let columns = Moments::of(squares().map(|(falling, rising)| rising + falling));
            let excess = rows.spread() + columns.spread() - least_spread(queens);
            assert!(excess == 0 || slack > 0 && excess > 0, "{falling:?}, {rising:?}");
        }
    }

    #[test]
    fn the_widest_pair_is_found_among_all() {
        let mut rng = Rng::with_seed(2);
        for _ in 0..200 {
            let [even, odd] = [0, 1].map(|parity| {
                let size = rng.usize(1..12);
                let mut lines = Vec::from_iter((0..16).map(|at| 2 * at + parity));
                let set = |_| {
                    rng.shuffle(&mut lines);
                    Moments::of(lines[..size].iter().copied())
                };
                (0..60).map(set).collect::<Vec<_>>()
            });
            let all = even.iter().flat_map(|&even| odd.iter().map(move |&odd| (even + odd).spread()));
            assert_eq!(Some(widest(&even, &odd)), all.max());
        }
    }
}
