//! How a count stands, by its journals.

use super::Journals;
use crate::{Cancel, Error, Method, Shard};
use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

/// The rate is that of this many seconds before the last record.
const RECENT: f64 = 86_400.0;
/// The end of the year 9999 in Unix time. Later dates cannot be written.
const LAST_DATE: f64 = 253_402_300_799.0;

/// The state of a count.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Status {
    /// The size of the board.
    pub n: usize,
    /// The method of the count.
    pub method: Method,
    /// The number of units that it has.
    pub units: usize,
    /// The share of the work, by cost, that is recorded.
    pub done: f64,
    /// The share that two different routes agree on.
    pub verified: f64,
    /// The number of units with no record.
    pub missing_units: usize,
    /// The units whose records disagree, and that no audit has settled.
    pub disputed_units: Vec<usize>,
    /// The time of all records, those of audits too.
    pub core_seconds: f64,
    /// The time that the missing units should take, at the speed of those that are done.
    pub core_seconds_left: Option<f64>,
    /// The share of the work that was done in a second, over the last day of records.
    pub rate: Option<f64>,
    /// About when the last record was written.
    pub last_record: Option<SystemTime>,
    /// When the missing units should be done, at that rate from now.
    pub finish: Option<SystemTime>,
    /// By index. There are none if the journals do not say how the count was cut.
    pub shards: Vec<ShardState>,
}

impl Status {
    /// The shards in some states, as `sbatch --array` takes them: `0-3,7`.
    pub fn list_shards(&self, is_wanted: impl Fn(ShardState) -> bool) -> String {
        let indices: Vec<usize> =
            (0..self.shards.len()).filter(|&index| is_wanted(self.shards[index])).collect();
        let span = |run: &[usize]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        indices.chunk_by(|a, b| a + 1 == *b).map(span).collect::<Vec<_>>().join(",")
    }
}

/// How far a shard has come. Its units count wherever they are recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ShardState {
    /// It has no journal, and none of its units is recorded.
    Missing,
    /// Some of its units are still to be counted.
    Begun,
    /// All its units are recorded.
    Finished,
    /// Two different routes agree on each of them.
    Verified,
}

/// One run of a count, which may have written several sections.
#[derive(Default)]
struct Run {
    seconds: f64,
    cost: f64,
}

impl Journals {
    /// How the count stands. It is cut into this many shards, or else as its latest run was.
    pub fn status(&self, shards: Option<usize>) -> Result<Status, Error> {
        let ledger = &self.0;
        let units = &*ledger.plan.units;
        let mut by_section = vec![0.0; ledger.sections.len()];
        let [mut done, mut left, mut verified, mut unverified, mut first_seconds] = [0.0; 5];
        for unit in 0..units.len() {
            let cost = units.cost(unit);
            match ledger.entry(unit).zip(ledger.record(unit)) {
                Some((entry, record)) => {
                    done += cost;
                    by_section[entry.section as usize] += cost;
                    first_seconds += record.seconds;
                }
                None => left += cost,
            }
            *if ledger.is_verified(unit) { &mut verified } else { &mut unverified } += cost;
        }
        let all = (done + left).max(f64::MIN_POSITIVE);
        let recent = self.recent(&by_section);
        let latest = ledger.shards().max_by_key(|(header, _)| header.began).map(|(_, shard)| shard.shares());
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
        Ok(Status {
            n: ledger.plan.problem.size(),
            method: ledger.plan.method,
            units: units.len(),
            done: share(done, left),
            verified: share(verified, unverified),
            missing_units: self.missing().count(),
            disputed_units: ledger.disputed().collect(),
            core_seconds: self.core_seconds(),
            core_seconds_left: Some(first_seconds * left / done).filter(|seconds| seconds.is_finite()),
            rate: recent.map(|(cost_per_second, _)| cost_per_second / all),
            last_record: recent.and_then(|(_, end)| date(end)),
            finish: recent
                .filter(|_| left > 0.0)
                .and_then(|(cost_per_second, _)| date(now + left / cost_per_second)),
            shards: shards.or(latest).map_or(Ok(vec![]), |shares| self.shard_states(shares))?,
        })
    }

    /// The cost done in a second of late, and when the last run ended. Each is taken to have worked evenly from
    /// its beginning, on all its threads.
    fn recent(&self, cost_by_section: &[f64]) -> Option<(f64, f64)> {
        let mut runs: BTreeMap<_, Run> = BTreeMap::new();
        for (section, cost) in self.0.sections.iter().zip(cost_by_section) {
            if let Some((began, threads)) = section.header.began.zip(section.header.threads) {
                let run = runs.entry((began, &section.path)).or_default();
                run.seconds += section.seconds / threads.max(1) as f64;
                run.cost += cost;
            }
        }
        runs.retain(|_, run| run.cost > 0.0 && run.seconds > 0.0);
        let spans = || runs.iter().map(|(&(began, _), run)| (began as f64, run));
        let end = spans().map(|(began, run)| began + run.seconds).reduce(f64::max)?;
        let start = spans().next()?.0.max(end - RECENT);
        let cost: f64 = spans()
            .map(|(began, run)| run.cost * ((began + run.seconds - start) / run.seconds).clamp(0.0, 1.0))
            .sum();
        Some((cost / (end - start), end)).filter(|(rate, _)| rate.is_finite() && *rate > 0.0)
    }

    fn shard_states(&self, shares: usize) -> Result<Vec<ShardState>, Error> {
        let ledger = &self.0;
        let never = Cancel::new();
        let owners = Shard::new(0, shares)?.owners(&*ledger.plan.units, &never);
        let mut worst = vec![ShardState::Verified; shares];
        let mut is_begun = vec![false; shares];
        ledger
            .shards()
            .filter(|(_, shard)| shard.shares() == shares)
            .for_each(|(_, shard)| is_begun[shard.index()] = true);
        for (unit, owner) in owners.enumerate() {
            let owner = owner?;
            let state = match ledger.entry(unit) {
                None => ShardState::Missing,
                Some(_) if ledger.is_verified(unit) => ShardState::Verified,
                Some(_) => ShardState::Finished,
            };
            is_begun[owner] |= state != ShardState::Missing;
            worst[owner] = worst[owner].min(state);
        }
        let state = |(worst, is_begun): (ShardState, bool)| {
            if is_begun { worst.max(ShardState::Begun) } else { worst }
        };
        Ok(worst.into_iter().zip(is_begun).map(state).collect())
    }
}

/// It is 1 only if nothing at all is lacking.
pub(super) fn share(present: f64, lacking: f64) -> f64 {
    if lacking == 0.0 { 1.0 } else { (present / (present + lacking)).abs().min(1f64.next_down()) }
}

fn date(unix_time: f64) -> Option<SystemTime> {
    SystemTime::UNIX_EPOCH
        .checked_add(Duration::try_from_secs_f64(unix_time).ok().filter(|_| unix_time <= LAST_DATE)?)
}
