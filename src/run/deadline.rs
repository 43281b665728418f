//! Keeping a run within its time.

use std::sync::Mutex;
use std::time::Instant;

/// The seconds for a unit of cost, before any has been timed.
const MODELLED_PACE: f64 = 1e-9;

/// Judges whether a batch would be finished in time, by the speed of those before it.
pub struct Deadline {
    end: Option<Instant>,
    /// Their seconds and their cost.
    finished: Mutex<[f64; 2]>,
}

impl Deadline {
    pub fn new(end: Option<Instant>) -> Self {
        Self { end, finished: Mutex::new([0.0; 2]) }
    }

    pub fn has_passed(&self) -> bool {
        self.end.is_some_and(|end| Instant::now() >= end)
    }

    pub fn add(&self, seconds: f64, cost: f64) {
        let mut finished = self.finished.lock().expect("nothing panics under this lock");
        *finished = [finished[0] + seconds, finished[1] + cost];
    }

    pub fn admits(&self, cost: f64) -> bool {
        let Some(end) = self.end else { return true };
        let [seconds, finished] = *self.finished.lock().expect("nothing panics under this lock");
        // The batch counts as one more that keeps to the model, so that a few small ones do not set the pace.
        let pace = (seconds + cost * MODELLED_PACE) / (finished + cost);
        cost * pace < end.saturating_duration_since(Instant::now()).as_secs_f64()
    }
}
