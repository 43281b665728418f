//! Several journals of one count, taken together.

use super::format::Header;
use super::ledger::Ledger;
use super::reading::Reading;
use super::siblings::first_header;
use super::{checked_sum, disk, io_error, refusal};
use crate::method::Part;
use crate::run::published::{Standing, judge};
use crate::{Board, Cancel, Error, Method, Notice, Shard};
use std::collections::HashSet;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

/// The records of one count, read from any number of journals.
pub struct Journals(pub(in crate::run) Ledger);

impl Journals {
    /// Reads files, and the journals in folders, without changing them. Equal records may repeat. Unequal ones are an
    /// error, unless two different routes agree against single ones.
    pub fn read(paths: &[impl AsRef<Path>], on_notice: impl FnMut(Notice)) -> Result<Self, Error> {
        let journals = Self::read_disputed(paths, on_notice)?;
        journals.0.check_undisputed().map(|()| journals)
    }

    /// The same, but it takes unequal records, for an audit to settle. Until then there is no [`total`](Self::total).
    pub fn read_disputed(
        paths: &[impl AsRef<Path>],
        mut on_notice: impl FnMut(Notice),
    ) -> Result<Self, Error> {
        let never = Cancel::new();
        let mut reading = Reading::new(Part::All, &never);
        for path in &files(paths)? {
            reading.add_file(path, File::open(path).map_err(io_error(path))?, &mut on_notice)?;
        }
        if let (None, Some(first)) = (&reading.ledger, &reading.first) {
            let n = first.header.subject.problem.size();
            let reason = format!(
                "holds only parts of a count; the `nqueens count {n}` command that began it finishes it"
            );
            return Err(refusal(&first.path, reason));
        }
        reading.ledger.iter_mut().for_each(|ledger| ledger.settle(&mut on_notice));
        reading.ledger.map(Self).ok_or_else(|| match paths.first() {
            Some(path) if path.as_ref().is_dir() => refusal(path.as_ref(), "holds no journal"),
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

    /// The shard that they were written for, if they name one and the same.
    pub fn shard(&self) -> Option<Shard> {
        let mut shards = self.0.shards().map(|(_, shard)| shard);
        shards.next().filter(|&first| first != Shard::WHOLE && shards.all(|other| other == first))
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
        let cost = |recorded: bool| {
            (0..self.units())
                .filter(|&unit| self.0.record(unit).is_some() == recorded)
                .map(|unit| self.0.plan.units.cost(unit))
                .sum()
        };
        super::status::share(cost(true), cost(false))
    }

    /// The time of all the records, added up.
    pub fn core_seconds(&self) -> f64 {
        self.0.sections.iter().fold(0.0, |seconds, section| seconds + section.seconds)
    }

    /// The checked total, or `None` while any unit is missing.
    pub fn total(&self) -> Result<Option<(u128, Standing)>, Error> {
        self.0.check_undisputed()?;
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
        let first = groups.swap_remove(0);
        groups.retain(|(_, records)| !records.is_empty());
        let mut text = vec![];
        for (header, records) in [first].into_iter().chain(groups) {
            let seal = header.subject.seal();
            Header { shard: None, threads: None, began: None, ..header.clone() }.write(&mut text);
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

/// Each file once. Of a folder's, those are taken that are named like a journal or begin like one.
fn files(paths: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>, Error> {
    let mut files = vec![];
    for path in paths.iter().map(AsRef::as_ref) {
        if !path.is_dir() {
            files.push(path.into());
            continue;
        }
        let entries = path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut found: Vec<PathBuf> = entries.map_err(io_error(path))?;
        let is_hidden =
            |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let is_named = |path: &Path| path.extension().is_some_and(|ending| ending == "journal");
        found.retain(|path| !is_hidden(path) && (is_named(path) || first_header(path).is_some()));
        found.sort();
        files.extend(found);
    }
    let mut seen = HashSet::new();
    files.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    Ok(files)
}
