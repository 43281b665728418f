//! Several journals of one count, taken together.

use super::ledger::Ledger;
use super::{checked_sum, io_error, refusal};
use crate::run::published::{Standing, judge};
use crate::run::runner::Record;
use crate::{Board, Error, Method, Notice};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

/// The records of one count, read from any number of journals.
pub struct Journals(pub(in crate::run) Ledger);

impl Journals {
    /// Reads the files without changing them. Equal records may repeat; unequal ones are an error.
    pub fn read(paths: &[impl AsRef<Path>], mut on_notice: impl FnMut(Notice)) -> Result<Self, Error> {
        let mut ledger = None;
        for path in paths.iter().map(AsRef::as_ref) {
            Ledger::read(&mut ledger, path, File::open(path).map_err(io_error(path))?, &mut on_notice)?;
        }
        ledger.map(Self).ok_or_else(|| match paths.first() {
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

    /// Writes all the records as one journal, which a count can resume. The file must not exist yet.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let file = File::create_new(path).map_err(io_error(path))?;
        self.write_to(&file).and_then(|()| file.sync_all()).map_err(|error| {
            let _ = std::fs::remove_file(path);
            io_error(path)(error)
        })
    }

    fn write_to(&self, file: &File) -> std::io::Result<()> {
        let (ledger, mut file) = (&self.0, BufWriter::new(file));
        let writer_of = |unit: usize| (&ledger.header_of(unit).program, &ledger.header_of(unit).kernel);
        let mut records: Vec<Record> = ledger.records().collect();
        records.sort_by_key(|record| writer_of(record.unit));
        let mut header =
            records.first().map_or(&ledger.sections[0].header, |first| ledger.header_of(first.unit));
        let (seal, mut text) = (header.subject.seal(), vec![]);
        header.write(&mut text);
        for record in records {
            if writer_of(record.unit) != (&header.program, &header.kernel) {
                header = ledger.header_of(record.unit);
                header.write(&mut text);
            }
            seal.write_record(record, &mut text);
            file.write_all(&text)?;
            text.clear();
        }
        file.write_all(&text)?;
        file.flush()
    }
}
