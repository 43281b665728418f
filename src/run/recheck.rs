//! Counting some units twice on the way, where no published total would show a fault.

use super::journal::{Ledger, Routes};
use super::runner::Record;
use crate::method::pace::Pace;
use crate::method::{Part, Plan, Route, Units, Worker};
use crate::simd::Cpu;
use crate::{Cancel, Error};
use rustc_hash::FxHashMap;

/// One unit in this many is rechecked, and so about that share of the cost.
const ONE_IN: u64 = 100;

/// A count's units with each twice over: number `2u` is unit `u` by the fastest route, and `2u + 1` by the detour.
/// So the two are neighbours, and go to different threads if there are any.
pub struct Twice<'a> {
    ledger: &'a Ledger,
    cpu: Cpu,
    rechecks: bool,
}

/// Compares the sums of the units that are counted twice.
#[derive(Default)]
pub struct Comparison(FxHashMap<usize, u128>);

impl<'a> Twice<'a> {
    /// Only empty boards of this size or more are rechecked.
    pub fn new(ledger: &'a Ledger, cpu: Cpu, from_size: usize) -> Self {
        let Plan { problem, part, .. } = &ledger.plan;
        Self { ledger, cpu, rechecks: *part == Part::All && problem.is_open() && problem.size() >= from_size }
    }

    /// It depends on the number alone, so that a count which is resumed picks alike.
    fn is_rechecked(&self, unit: usize) -> bool {
        self.rechecks && (unit as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) < u64::MAX / ONE_IN
    }

    pub fn route(&self, number: usize) -> Route {
        [Route::Fastest(self.cpu), Route::Detour(self.cpu)][number % 2]
    }

    /// Which of a unit's two numbers are still to be computed.
    pub fn pending(&self, unit: usize) -> impl DoubleEndedIterator<Item = usize> + Clone + use<> {
        let is_pending = if self.is_rechecked(unit) {
            let routes = self.ledger.routes(unit);
            let lacks_detour = !routes.contains(Routes::of(self.route(1), self.ledger.plan.method));
            [routes.len() == u32::from(!lacks_detour), lacks_detour && routes.len() < 2]
        } else {
            [self.ledger.entry(unit).is_none(), false]
        };
        (0..2).filter(move |&which| is_pending[which]).map(move |which| 2 * unit + which)
    }
}

impl Comparison {
    /// Takes a record by its unit, and returns whether it is the first of that unit.
    pub fn add(&mut self, twice: &Twice, &Record { unit, sum, .. }: &Record) -> Result<bool, Error> {
        let earlier = match twice.is_rechecked(unit) {
            true => self.0.insert(unit, sum).or(twice.ledger.entry(unit).map(|entry| entry.sum)),
            false => None,
        };
        match earlier {
            Some(other) if other != sum => Err(Error::CheckFailed(format!(
                "unit {unit} came to {other} and to {sum} by two routes, so this machine may be faulty; \
                 `nqueens audit` of the journal on another one settles it"
            ))),
            _ => Ok(earlier.is_none()),
        }
    }
}

impl Units for Twice<'_> {
    fn len(&self) -> usize {
        2 * self.ledger.plan.units.len()
    }

    fn cost(&self, number: usize) -> f64 {
        self.ledger.plan.units.cost(number / 2)
    }

    fn group(&self, number: usize) -> usize {
        2 * self.ledger.plan.units.group(number / 2) + number % 2
    }

    fn memory(&self) -> u64 {
        self.ledger.plan.units.memory()
    }

    fn is_divisible(&self) -> bool {
        self.ledger.plan.units.is_divisible()
    }

    fn worker(&self, _: Route) -> Box<dyn Worker + '_> {
        // Every sum is zero, which a journal's method may take hours to find.
        let Plan { problem, part, .. } = &self.ledger.plan;
        if part.of(problem).is_hopeless() {
            return Box::new(|_, _: &Cancel| Ok(0));
        }
        Box::new(Either { twice: self, worker: None })
    }
}

/// Holds the worker of one route at a time, since each may take most of the memory.
struct Either<'a> {
    twice: &'a Twice<'a>,
    worker: Option<(usize, Box<dyn Worker + 'a>)>,
}

impl Worker for Either<'_> {
    fn count_at(&mut self, batch: &[usize], pace: &mut Pace) -> Result<Vec<u128>, Error> {
        let mut sums = vec![];
        for numbers in batch.chunk_by(|a, b| a % 2 == b % 2) {
            let which = numbers[0] % 2;
            let kept = self.worker.take().filter(|(kept, _)| *kept == which);
            let new = || (which, self.twice.ledger.plan.units.worker(self.twice.route(which)));
            let (_, worker) = self.worker.insert(kept.unwrap_or_else(new));
            let units: Vec<usize> = numbers.iter().map(|number| number / 2).collect();
            let [done, share] = [sums.len(), units.len()].map(|count| count as f64 / batch.len() as f64);
            sums.extend(pace.part(done, share, |pace| worker.count_at(&units, pace))?);
        }
        Ok(sums)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Board, Counter, Error, Journals, Method};
    use std::fs;

    fn count(path: &std::path::Path) -> Result<crate::Count, Error> {
        Counter { recheck_from: 0, ..Counter::new().method(Method::Split).journal(path) }
            .count(&Board::new(18)?)
    }

    #[test]
    fn a_hundredth_is_rechecked_and_a_difference_stops_the_count() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        assert_eq!(count(&path).unwrap().total, 666_090_624);
        let verified = Journals::read(&[&path], drop).unwrap().status(None).unwrap().verified;
        assert!((0.005..0.02).contains(&verified), "{verified}");

        // Unit 0 is among those that are rechecked.
        let text = fs::read_to_string(&path).unwrap();
        let subject = text.split_once("program=").unwrap().0;
        let checksum = crc32fast::hash(format!("{subject}0 3 0.5").as_bytes());
        fs::write(&path, format!("{}\n0 3 0.5 {checksum:08x}\n", text.lines().next().unwrap())).unwrap();
        assert!(count(&path).unwrap_err().to_string().contains("unit 0 came to 3 and to"));
        assert!(count(&path).unwrap_err().to_string().contains("unit 0 has two sums"));
    }
}
