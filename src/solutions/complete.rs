//! One solution of a constrained board: most constrained line first, in random order, with restarts.

use crate::board::{Lines, Problem, Square};
use crate::{Board, Cancel, Error};
use fastrand::Rng;

/// Nodes allowed to the first attempt. Each attempt gets a quarter more, so the search is exhaustive in the end.
const FIRST_ALLOWANCE: u64 = 200;

/// One solution of a board, always the same, or `None` if there is none.
///
/// Ordinary boards are answered at once, but the problem is NP-complete: a hard one may run until cancelled.
pub fn complete(board: &Board, cancel: &Cancel) -> Result<Option<Vec<usize>>, Error> {
    let (n, problem) = (board.size(), Problem::from(board).reduced());
    if !can_match_rows_to_columns(&problem) {
        return Ok(None);
    }
    let mut start = State { usable: [[Lines::NONE; _]; 2], empty: [Lines::first(n); 2] };
    (0..n).for_each(|line| {
        [start.usable[0][line], start.usable[1][line]] = [problem.rows[line], problem.column(line)]
    });
    let mut attempt = Attempt { columns: vec![0; n], nodes_left: 0, rng: Rng::with_seed(0), cancel };
    let mut allowance = FIRST_ALLOWANCE;
    loop {
        attempt.nodes_left = allowance;
        match attempt.fill(&start) {
            Some(found) => return Ok(found.then_some(attempt.columns)),
            None => cancel.check()?,
        }
        allowance = allowance.saturating_add(allowance / 4);
    }
}

/// Each array is by rows, then by columns.
#[derive(Clone)]
struct State {
    /// For each line, the crossing lines at which a queen may stand.
    usable: [[Lines; Board::MAX_SIZE]; 2],
    /// The lines with no queen.
    empty: [Lines; 2],
}

impl State {
    /// On the heap, since a search of 64 levels would not fit a small stack.
    fn with_queen(&self, Square { row, column }: Square) -> Box<Self> {
        let mut state = Box::new(self.clone());
        for (direction, (own, crossing)) in [(row, column), (column, row)].into_iter().enumerate() {
            state.empty[direction] = state.empty[direction] - Lines::only(own);
            for line in state.empty[direction].iter() {
                let usable = &mut state.usable[direction][line];
                *usable = *usable - Lines::only(crossing).attacked_at(line.abs_diff(own));
            }
        }
        state
    }
}

struct Attempt<'a> {
    columns: Vec<usize>,
    nodes_left: u64,
    rng: Rng,
    cancel: &'a Cancel,
}

impl Attempt<'_> {
    /// Whether the state can be completed, or `None` if the attempt was given up.
    fn fill(&mut self, state: &State) -> Option<bool> {
        self.nodes_left = self.nodes_left.checked_sub(1).filter(|_| !self.cancel.is_cancelled())?;
        let lines =
            (0..2).flat_map(|direction| state.empty[direction].iter().map(move |line| (direction, line)));
        let tightest =
            lines.min_by_key(|&(direction, line)| (state.usable[direction][line].len(), self.rng.u8(..)));
        let Some((direction, line)) = tightest else { return Some(true) };
        let mut choices: Vec<usize> = state.usable[direction][line].iter().collect();
        self.rng.shuffle(&mut choices);
        for crossing in choices {
            let (row, column) = if direction == 0 { (line, crossing) } else { (crossing, line) };
            self.columns[row] = column;
            if self.fill(&state.with_queen(Square { row, column }))? {
                return Some(true);
            }
        }
        Some(false)
    }
}

/// Whether even rooks would fit. A search takes exponential time to find that many rows share too few columns.
fn can_match_rows_to_columns(problem: &Problem) -> bool {
    fn seat(problem: &Problem, row: usize, owners: &mut [Option<usize>], tried: &mut Lines) -> bool {
        while let Some(column) = (problem.rows[row] - *tried).pop() {
            *tried = *tried | Lines::only(column);
            if owners[column].is_none_or(|owner| seat(problem, owner, owners, tried)) {
                owners[column] = Some(row);
                return true;
            }
        }
        false
    }
    let mut owners = vec![None; problem.size()];
    (0..problem.size()).all(|row| seat(problem, row, &mut owners, &mut Lines::default()))
}
