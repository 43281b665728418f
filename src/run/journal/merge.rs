//! Several journals of one count, taken together.

use super::ledger::Ledger;
use super::reading::Reading;
use super::{checked_sum, disk, io_error, refusal};
use crate::method::Part;
use crate::run::published::{Standing, judge};
use crate::{Board, Cancel, Error, Method, Notice};
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::Path;

/// The records of one count, read from any number of journals.
pub struct Journals(pub(in crate::run) Ledger);

impl Journals {
    /// Reads the files without changing them. Equal records may repeat; unequal ones are an error.
    pub fn read(paths: &[impl AsRef<Path>], mut on_notice: impl FnMut(Notice)) -> Result<Self, Error> {
        let never = Cancel::new();
        let mut reading = Reading::new(Part::All, &never);
        for path in paths.iter().map(AsRef::as_ref) {
            reading.add_file(path, File::open(path).map_err(io_error(path))?, &mut on_notice)?;
        }
        if let (None, Some(first)) = (&reading.ledger, reading.first) {
            let n = first.header.subject.problem.size();
            let reason = format!(
                "holds only parts of a count; the `nqueens count {n}` command that began it finishes it"
            );
            return Err(refusal(&first.path, reason));
        }
        reading.ledger.map(Self).ok_or_else(|| match paths.first() {
            Some(path) => refusal(path.as_ref(), "is empty, or was cut off before the end of its header"),
            None => Error::Invalid("no journal was given".into()),
        })
    }

    /// A board with the same solutions as the one being counted.
    pub fn board(&self) -> Board {
        (&self.0.plan.problem).into()
    }

    /// The method of the count.
    pub fn method(&self) -> Method {
        self.0.plan.method
    }

    /// The number of units that the count has.
    pub fn units(&self) -> usize {
        self.0.plan.units.len()
    }

    /// The units with no record, in rising order.
    pub fn missing(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.units()).filter(|&unit| self.0.record(unit).is_none())
    }

    /// The share of the work that is recorded, by cost.
    pub fn fraction_done(&self) -> f64 {
        let units = &self.0.plan.units;
        1.0 - self.missing().map(|unit| units.cost(unit)).sum::<f64>()
            / units.total_cost().max(f64::MIN_POSITIVE)
    }

    /// The time of the recorded units, added up.
    pub fn core_seconds(&self) -> f64 {
        self.0.records().fold(0.0, |seconds, record| seconds + record.seconds)
    }

    /// The checked total, or `None` while any unit is missing.
    pub fn total(&self) -> Result<Option<(u128, Standing)>, Error> {
        if self.missing().next().is_some() {
            return Ok(None);
        }
        judge(&self.0.plan.problem, checked_sum(0, self.0.records())?, self.0.plan.units.divisor()).map(Some)
    }

    /// Writes all the records as one journal, which a count can resume. The file must not exist yet, and
    /// appears whole or not at all.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        self.write_beside(path).map_err(io_error(path))
    }

    fn write_beside(&self, path: &Path) -> std::io::Result<()> {
        if path.symlink_metadata().is_ok() {
            return Err(std::io::Error::new(
                ErrorKind::AlreadyExists,
                "the file exists, and is left as it is",
            ));
        }
        let mut draft =
            tempfile::Builder::new().make_in(path.with_file_name("."), |path| File::create_new(path))?;
        let mut groups = self.0.by_writer();
        if groups.is_empty() {
            groups.push((&self.0.sections[0].header, vec![]));
        }
        let mut text = vec![];
        for (header, records) in groups {
            let seal = header.subject.seal();
            header.write(&mut text);
            for records in records.chunks(4096) {
                records.iter().for_each(|&record| seal.write_record(record, &mut text));
                draft.as_file_mut().write_all(&std::mem::take(&mut text))?;
            }
        }
        draft.as_file_mut().write_all(&text)?;
        disk::sync(draft.as_file())?;
        Ok(draft.persist_noclobber(path).map(drop)?)
    }
}
