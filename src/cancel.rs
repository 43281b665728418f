//! Stopping work from another thread or a signal handler.

use crate::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A switch that stops work in progress. Clones share the switch.
#[derive(Clone, Debug)]
pub struct Cancel {
    /// The last flag is this switch's own; the others belong to those that it obeys.
    flags: Vec<Arc<AtomicBool>>,
}

impl Cancel {
    /// A switch that has not been thrown.
    pub fn new() -> Self {
        Self { flags: vec![Arc::default()] }
    }

    /// Makes the work return [`Error::Cancelled`] soon.
    pub fn cancel(&self) {
        self.flags[self.flags.len() - 1].store(true, Ordering::Relaxed);
    }

    /// Whether the switch has been thrown.
    pub fn is_cancelled(&self) -> bool {
        self.flags.iter().any(|flag| flag.load(Ordering::Relaxed))
    }

    /// A switch that obeys this one, but can also be thrown alone.
    pub(crate) fn child(&self) -> Self {
        Self { flags: [self.flags.clone(), vec![Arc::default()]].concat() }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

impl Default for Cancel {
    fn default() -> Self {
        Self::new()
    }
}

/// Wraps a flag that something else sets, such as a signal handler.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self { flags: vec![flag] }
    }
}
