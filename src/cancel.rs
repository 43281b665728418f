//! Stopping work from another thread or a signal handler.

use crate::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A switch that stops work in progress. Clones share the switch, and once thrown it stays so.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<Switch>);

#[derive(Debug, Default)]
struct Switch {
    is_thrown: AtomicBool,
    /// What else throws it.
    flag: Option<Arc<AtomicBool>>,
    parent: Option<Cancel>,
}

impl Cancel {
    /// A switch that has not been thrown.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the work return [`Error::Cancelled`] soon.
    pub fn cancel(&self) {
        self.0.is_thrown.store(true, Ordering::Relaxed);
    }

    /// Whether the switch has been thrown.
    pub fn is_cancelled(&self) -> bool {
        let Switch { is_thrown, flag, parent } = &*self.0;
        // A search that has been cut short asks again before it returns its sum, and must get the same answer.
        if flag.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            self.cancel();
        }
        is_thrown.load(Ordering::Relaxed) || parent.as_ref().is_some_and(Self::is_cancelled)
    }

    /// A switch that obeys this one, but can also be thrown alone.
    pub(crate) fn child(&self) -> Self {
        Self(Arc::new(Switch { parent: Some(self.clone()), ..Switch::default() }))
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// The sum of a list that may take seconds to go through.
    pub(crate) fn sum(&self, values: impl Iterator<Item = f64>) -> Result<f64, Error> {
        values.map(|value| self.check().map(|()| value)).sum()
    }
}

/// Obeys a flag that something else sets, such as a signal handler. Clearing the flag does not undo that.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(Arc::new(Switch { flag: Some(flag), ..Switch::default() }))
    }
}
