//! Counting unit by unit, for callers that share out the work themselves.

use super::published::{Standing, judge};
use crate::method::{Part, Plan, Route, Worker};
use crate::simd::Cpu;
use crate::{Board, Cancel, Error, Kernel, Method};
use std::time::Duration;

/// A count as a numbered list of independent units. A method has the same on every machine and in every release.
///
/// ```
/// use n_queens::{Board, Kernel, Method, Units};
///
/// let units = Units::new(&Board::new(12)?, Method::Split)?;
/// let mut counter = units.counter(Kernel::Auto)?;
/// let sums = (0..units.len()).map(|unit| counter.count(unit)).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(units.total(sums)?.0, 14_200);
/// # Ok::<(), n_queens::Error>(())
/// ```
pub struct Units(Plan);

impl Units {
    /// Those that [`Counter::count`](crate::Counter::count) would record in a journal.
    pub fn new(board: &Board, method: Method) -> Result<Self, Error> {
        method.check(&board.into())?;
        Plan::new(&board.into(), Part::All, method, &Cancel::new()).map(Self)
    }

    /// The method, never `Auto`.
    pub fn method(&self) -> Method {
        self.0.method
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.units.len()
    }

    /// Whether there is nothing to count, so that the total is 0.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Roughly how long a unit takes, for balancing the work. It may change between releases.
    pub fn cost(&self, unit: usize) -> Result<Duration, Error> {
        self.check(unit)?;
        Ok(Duration::try_from_secs_f64(self.0.units.cost(unit) / 1e9).unwrap_or(Duration::MAX))
    }

    /// Make one on each thread, and keep it: it holds on to its memory, and to what neighbouring units share.
    pub fn counter(&self, kernel: Kernel) -> Result<UnitCounter<'_>, Error> {
        let cpu = Cpu::select(kernel)?;
        let worker = self.0.units.worker(Route::Fastest(cpu));
        Ok(UnitCounter { units: self, worker, kernel: self.method().kernel_on(cpu), cancel: Cancel::new() })
    }

    /// The number of solutions, from one sum for each unit in any order. It is checked like that of any count.
    pub fn total(&self, sums: impl IntoIterator<Item = u128>) -> Result<(u128, Standing), Error> {
        let mut given = 0;
        let sum = sums.into_iter().inspect(|_| given += 1).try_fold(0, u128::checked_add);
        let sum =
            sum.ok_or_else(|| Error::CheckFailed("the sums are too large to be those of units".into()))?;
        if given != self.len() {
            return Err(Error::Invalid(format!("{given} sums were given for {} units", self.len())));
        }
        judge(&self.0.problem, sum, self.0.units.divisor())
    }

    fn check(&self, unit: usize) -> Result<(), Error> {
        match self.len() {
            len if unit < len => Ok(()),
            len => {
                Err(Error::Invalid(format!("there is no unit {unit}: this count has {len}, numbered from 0")))
            }
        }
    }
}

/// Counts [`Units`] on the calling thread.
pub struct UnitCounter<'a> {
    units: &'a Units,
    worker: Box<dyn Worker + 'a>,
    kernel: Kernel,
    cancel: Cancel,
}

impl UnitCounter<'_> {
    /// Lets this switch stop the work.
    #[must_use]
    pub fn cancel_on(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// The kernel that it counts with, never `Auto`.
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// A unit's sum. It is weighted, so only [`Units::total`] turns sums into solutions.
    pub fn count(&mut self, unit: usize) -> Result<u128, Error> {
        self.units.check(unit)?;
        Ok(self.worker.count(&[unit], &self.cancel)?[0])
    }
}
