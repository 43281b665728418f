//! Exit statuses, and the signals that ask for one.

use n_queens::{Cancel, Error};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::io::ErrorKind;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

/// The number of the signal that arrived.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Failures that have a status of their own.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Incomplete(String),
}

pub fn usage(message: impl Into<String>) -> anyhow::Error {
    Failure::Usage(message.into()).into()
}

/// A switch that SIGINT and SIGTERM throw, in place of ending the process.
pub fn cancel_on_signals() -> anyhow::Result<Cancel> {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, SIGNAL.clone(), signal as usize)?;
        signal_hook::flag::register(signal, flag.clone())?;
    }
    Ok(flag.into())
}

pub fn status(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    let is_closed_pipe = |error: &std::io::Error| error.kind() == ErrorKind::BrokenPipe;
    let status = match (error.downcast_ref(), error.downcast_ref()) {
        _ if error.downcast_ref().is_some_and(is_closed_pipe) => return ExitCode::SUCCESS,
        (Some(Error::Io(error)), _) if is_closed_pipe(error) => return ExitCode::SUCCESS,
        (Some(Error::Cancelled), _) => 128 + SIGNAL.load(Ordering::Relaxed) as u8,
        (
            Some(
                Error::TooLarge { .. }
                | Error::Invalid(_)
                | Error::KernelUnavailable(_)
                | Error::Syntax { .. },
            ),
            _,
        ) => 2,
        (_, Some(Failure::Usage(_))) => 2,
        (_, Some(Failure::Incomplete(_))) => 3,
        _ => 1,
    };
    note!("{error:#}");
    status.into()
}
