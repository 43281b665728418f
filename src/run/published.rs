//! Published values. They are compared with a finished count, and never stand in for one.

use crate::Error;
use crate::board::Problem;

/// OEIS A000170. Q(28) is from ColorSplit and pnqueens, which agree, and Q(29) from pnqueens alone.
#[rustfmt::skip]
const TOTALS: [u128; 30] = [
    1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104, 666090624,
    4968057848, 39029188884, 314666222712, 2691008701644, 24233937684440, 227514171973736, 2207893435808352,
    22317699616364044, 234907967154122528, 2564269152506723832, 28898919943828158328,
];
pub const LAST_CONFIRMED: usize = 28;

/// OEIS A032522: the solutions that a half turn leaves unchanged.
#[rustfmt::skip]
const HALF_TURNS: [u128; 33] = [
    1, 1, 0, 0, 2, 2, 4, 8, 4, 16, 12, 48, 80, 136, 420, 1240, 3000, 8152, 18104, 44184, 144620, 375664, 1250692,
    3581240, 11675080, 34132592, 115718268, 320403024, 1250901440, 3600075088, 14589438024, 43266334696, 181254386312,
];

/// OEIS A033148: those that a quarter turn leaves unchanged.
#[rustfmt::skip]
const QUARTER_TURNS: [u128; 33] = [
    1, 1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64, 128, 0, 0, 480, 704, 0, 0, 3328, 3264, 0, 0, 32896, 43776,
    0, 0, 406784,
];

/// How a finished total stands with the published values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Standing {
    /// It equals a published total that others have confirmed.
    Confirmed,
    /// It equals the only earlier computation, as for n = 29.
    Agrees,
    /// It differs from the only earlier computation. Either may be wrong.
    Differs {
        /// What that computation gave.
        published: u128,
    },
    /// No total has been published. Only an audit of the journal can check it.
    Unconfirmed,
    /// The board has constraints, so there is nothing to compare with.
    Constrained,
}

/// The published number of solutions of the empty board, if others have confirmed it. Nothing is counted.
pub fn published_total(n: usize) -> Option<u128> {
    TOTALS[..=LAST_CONFIRMED].get(n).copied()
}

/// Divides the sum of all units into the total, and runs every check that applies.
pub fn judge(problem: &Problem, sum: u128, divisor: u128) -> Result<(u128, Standing), Error> {
    if !sum.is_multiple_of(divisor) {
        return Err(Error::CheckFailed(format!(
            "the weighted sum of the units, {sum}, does not divide by {divisor}"
        )));
    }
    let n = problem.size();
    let total = sum / divisor;
    let standing = match TOTALS.get(n) {
        _ if !problem.is_open() => return Ok((total, Standing::Constrained)),
        Some(&published) if n <= LAST_CONFIRMED && total != published => {
            return Err(Error::CheckFailed(format!(
                "the total for n = {n}, {total}, differs from the published one, {published}"
            )));
        }
        Some(_) if n <= LAST_CONFIRMED => Standing::Confirmed,
        Some(&published) if total == published => Standing::Agrees,
        Some(&published) => Standing::Differs { published },
        None => Standing::Unconfirmed,
    };
    burnside(n, total, HALF_TURNS[n], QUARTER_TURNS[n]).map(|_| (total, standing))
}

pub fn compare_turns(n: usize, half_turn: u128, quarter_turn: u128) -> Result<(), Error> {
    if (half_turn, quarter_turn) == (HALF_TURNS[n], QUARTER_TURNS[n]) {
        return Ok(());
    }
    Err(Error::CheckFailed(format!(
        "the symmetric solutions for n = {n}, {half_turn} and {quarter_turn}, differ in number from the published ones"
    )))
}

/// The number of classes: the mean number of solutions that each of the eight symmetries leaves unchanged.
pub fn burnside(n: usize, total: u128, half_turn: u128, quarter_turn: u128) -> Result<u128, Error> {
    // A reflection moves a queen along a line that it attacks, so it fixes no solution with two queens.
    let reflections = if n < 2 { 4 } else { 0 };
    match total.checked_add(half_turn + 2 * quarter_turn + reflections) {
        Some(fixed) if fixed.is_multiple_of(8) => Ok(fixed / 8),
        _ => Err(Error::CheckFailed(format!(
            "the total for n = {n}, {total}, breaks Burnside's lemma: its sum does not divide by 8"
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn standing(n: usize, total: u128) -> Option<Standing> {
        judge(&Problem::open(n), 3 * total, 3).ok().map(|(judged, standing)| {
            assert_eq!(judged, total);
            standing
        })
    }

    #[test]
    fn the_published_tables_satisfy_burnside() {
        for (n, &total) in TOTALS.iter().enumerate() {
            assert_eq!(
                standing(n, total),
                Some(if n == 29 { Standing::Agrees } else { Standing::Confirmed })
            );
        }
    }

    #[test]
    fn a_wrong_total_is_withheld() {
        assert_eq!(standing(24, TOTALS[24] - (182 << 32)), None);
        assert_eq!(standing(28, TOTALS[28] + 8), None);
        assert!(judge(&Problem::open(8), 3 * 92 + 1, 3).is_err());
    }

    #[test]
    fn an_unconfirmed_total_only_has_to_satisfy_burnside() {
        assert_eq!(standing(29, TOTALS[29] + 8), Some(Standing::Differs { published: TOTALS[29] }));
        assert_eq!(standing(29, TOTALS[29] + 4), None);
        assert_eq!(standing(30, 1 << 68), Some(Standing::Unconfirmed));
        assert_eq!(standing(30, (1 << 68) + 2), None);
    }
}
