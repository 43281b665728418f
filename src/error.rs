//! What can go wrong, and growing buffers so that a lack of memory is one of those things.

use crate::{Flaw, Kernel};
use std::collections::TryReserveError;
use std::path::PathBuf;

/// Why a request was refused or a count did not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is larger than this operation supports.
    #[error("n = {n} is too large: n runs from 0 to {max}")]
    TooLarge {
        /// The size asked for.
        n: usize,
        /// The largest size supported.
        max: usize,
    },
    /// Some other part of the request is not allowed; the text says what is.
    #[error("{0}")]
    Invalid(String),
    /// This CPU lacks the kernel's instructions.
    #[error("this CPU cannot run the {0} kernel; it has: {list}", list = available_kernels())]
    KernelUnavailable(Kernel),
    /// The operating system would not start the threads.
    #[error("cannot start {threads} threads ({reason}); ask for fewer")]
    Threads {
        /// How many were needed.
        threads: usize,
        /// What the operating system said.
        reason: String,
    },
    /// The operating system would not give the memory.
    #[error("out of memory; fewer threads need less")]
    OutOfMemory,
    /// The work was stopped through its [`Cancel`](crate::Cancel).
    #[error("cancelled")]
    Cancelled,
    /// The [`deadline`](crate::Counter::deadline) left no time for some of the work.
    #[error("the time limit leaves some work to do")]
    OutOfTime,
    /// The result failed a check, so the program or the hardware is at fault. It is withheld.
    #[error("the result is wrong: {0}")]
    CheckFailed(String),
    /// A journal cannot be used.
    #[error(transparent)]
    Journal(#[from] JournalError),
    /// Text that should describe a board does not.
    #[error("line {line}, column {column}: {reason}")]
    Syntax {
        /// The line, from 1.
        line: usize,
        /// The character in the line, from 1.
        column: usize,
        /// What is wrong there.
        reason: String,
    },
    /// A board that was checked is no solution.
    #[error("board {number}: {flaw}")]
    NoSolution {
        /// Its place among the boards read, from 1.
        number: u64,
        /// What is wrong with it.
        flaw: Flaw,
    },
    /// Reading the input or writing the output failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// Why a journal cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JournalError {
    /// The file cannot be read or written.
    #[error("journal {}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        cause: std::io::Error,
    },
    /// Another process is writing to the file.
    #[error("journal {} is in use by another count", .0.display())]
    Locked(PathBuf),
    /// The file is no journal, or one of another count. It has been left untouched.
    #[error("{} {reason}", path.display())]
    Refused {
        /// The file.
        path: PathBuf,
        /// What it is instead.
        reason: String,
    },
    /// Two records give one unit different sums.
    #[error(
        "unit {unit} has two sums: {} at {} and {} at {}; `nqueens audit FILES --journal FILE` recomputes it, and records what settles it",
        sums[0], places[0], sums[1], places[1]
    )]
    Conflict {
        /// The unit's number.
        unit: usize,
        /// The two sums.
        sums: [u128; 2],
        /// Each record's file and line.
        places: Box<[String; 2]>,
    },
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

fn available_kernels() -> String {
    Kernel::available().iter().map(Kernel::to_string).collect::<Vec<_>>().join(", ")
}

/// Makes `buffer` hold `len` copies of `value`, with an error in place of an abort if memory is short.
pub(crate) fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) -> Result<(), Error> {
    buffer.clear();
    grow(buffer, len, value)
}

/// Lengthens `buffer` to at least `len`, with an error in place of an abort if memory is short.
pub(crate) fn grow<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) -> Result<(), Error> {
    if len > buffer.len() {
        buffer.try_reserve(len - buffer.len())?;
        buffer.resize(len, value);
    }
    Ok(())
}
