//! Dealing units out to the machines of a cluster.

use crate::method::Units;
use crate::{Cancel, Error};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::str::FromStr;

/// One of several shares of a count, about equal in cost and the same on every machine. Written `I/K`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    shares: usize,
}

impl Shard {
    /// The most shares that a count can be cut into.
    pub const MAX_SHARES: usize = 1_000_000;
    pub(super) const WHOLE: Self = Self { index: 0, shares: 1 };

    /// Share `index`, from 0, of at most a million `shares`.
    pub fn new(index: usize, shares: usize) -> Result<Self, Error> {
        (index < shares && shares <= Self::MAX_SHARES).then_some(Self { index, shares }).ok_or_else(invalid)
    }

    /// Its number, from 0.
    pub fn index(self) -> usize {
        self.index
    }

    /// The number of shards that the count is cut into.
    pub fn shares(self) -> usize {
        self.shares
    }

    /// For each unit, whether it belongs to this shard.
    pub(crate) fn members(self, units: &dyn Units, cancel: &Cancel) -> Result<Vec<bool>, Error> {
        self.owners(units, cancel).map(|owner| Ok(owner? == self.index)).collect()
    }

    /// For each unit, the index of its shard in this cut. Each in turn goes to the one with the least weight so far.
    pub(crate) fn owners(
        self,
        units: &dyn Units,
        cancel: &Cancel,
    ) -> impl Iterator<Item = Result<usize, Error>> {
        let mut loads: BinaryHeap<_> = (0..self.shares).map(|share| Reverse((0u128, share))).collect();
        (0..units.len()).map(move |unit| {
            if self.shares == 1 {
                return Ok(0);
            }
            cancel.check()?;
            let mut lightest = loads.peek_mut().expect("there is a share");
            lightest.0.0 += units.shard_weight(unit) as u128;
            Ok(lightest.0.1)
        })
    }
}

fn invalid() -> Error {
    Error::Invalid(format!(
        "a shard is I/K, such as 0/64, with K from 1 to {} and I from 0 to K-1",
        Shard::MAX_SHARES
    ))
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers =
            text.split_once('/').and_then(|(index, shares)| index.parse().ok().zip(shares.parse().ok()));
        numbers.ok_or_else(invalid).and_then(|(index, shares)| Self::new(index, shares))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.shares)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Method;
    use crate::method::Plan;

    #[test]
    fn shards_take_each_unit_once_and_weigh_the_same() {
        let units = Plan::open(22, Method::Split).units;
        let total: f64 = (0..units.len()).map(|unit| units.shard_weight(unit)).sum();
        let mut owners = vec![0; units.len()];
        for index in 0..64 {
            let members = Shard::new(index, 64).unwrap().members(&*units, &Cancel::new()).unwrap();
            let mine = || (0..units.len()).filter(|&unit| members[unit]);
            mine().for_each(|unit| owners[unit] += 1);
            let share = 64.0 * mine().map(|unit| units.shard_weight(unit)).sum::<f64>() / total;
            assert!((share - 1.0).abs() < 0.01, "shard {index} has {share} of its due");
        }
        assert!(owners.iter().all(|&count| count == 1));
    }
}
