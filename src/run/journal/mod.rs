//! Journals: append-only text files of finished units. docs/journal-format.md defines them.

pub mod automatic;
mod disk;
mod format;
mod ledger;
mod lines;
mod merge;
mod reading;
mod recorder;
mod report;
mod routes;
mod siblings;
mod status;
mod writer;

use super::runner::Record;
use crate::{Error, JournalError};
pub use automatic::set_aside;
pub use ledger::Ledger;
pub use merge::Journals;
pub use reading::parts_in;
pub use recorder::{Journalling, Recorder, Request};
pub use report::Report;
pub use routes::Routes;
pub use siblings::begun_with_split;
pub use status::{ShardState, Status};
use std::path::Path;

/// Adds records to a sum. Real ones come nowhere near the limit.
pub fn checked_sum(sum: u128, mut records: impl Iterator<Item = Record>) -> Result<u128, Error> {
    let sum = records.try_fold(sum, |sum, record| sum.checked_add(record.sum));
    sum.ok_or_else(|| Error::CheckFailed("the units' sums exceed 128 bits".into()))
}

/// Names the file in an error.
fn io_error(path: &Path) -> impl Fn(std::io::Error) -> Error + '_ {
    move |cause| JournalError::Io { path: path.into(), cause }.into()
}

fn refusal(path: &Path, reason: impl Into<String>) -> Error {
    JournalError::Refused { path: path.into(), reason: reason.into() }.into()
}
