//! Exit statuses.

use super::signals::end_if_signalled;
use n_queens::Error;
use std::io::ErrorKind;
use std::process::ExitCode;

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

pub fn status(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else { return end_if_signalled().unwrap_or(0).into() };
    let is_closed_pipe = |error: &std::io::Error| error.kind() == ErrorKind::BrokenPipe;
    let status = match (error.downcast_ref(), error.downcast_ref()) {
        _ if error.downcast_ref().is_some_and(is_closed_pipe) => return ExitCode::SUCCESS,
        (Some(Error::Io(error)), _) if is_closed_pipe(error) => return ExitCode::SUCCESS,
        (Some(Error::Cancelled), _) => {
            note!("{error:#}");
            return end_if_signalled().unwrap_or(1).into();
        }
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
        (Some(Error::OutOfTime), _) | (_, Some(Failure::Incomplete(_))) => 3,
        _ => 1,
    };
    note!("{error:#}");
    status.into()
}
