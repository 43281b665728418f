//! Appending to a journal.

use super::disk::{self, Stamp};
use super::format::Header;
use super::ledger::Ledger;
use super::reading::{Ending, Reading};
use super::{io_error, refusal};
use crate::method::Part;
use crate::run::runner::Record;
use crate::{Cancel, Error, Notice};
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The longest that a written record waits to reach the disk.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

/// A journal that has been locked and read. Nothing changes it until something is appended.
pub struct Writer {
    pub path: PathBuf,
    file: File,
    pub ending: Ending,
    /// As this writer last left the file.
    stamp: Option<Stamp>,
    unsynced_since: Option<Instant>,
}

impl Writer {
    /// Creates the file if need be. There is no ledger if it has no header of this part yet.
    pub fn open(
        path: &Path,
        part: Part,
        cancel: &Cancel,
        notify: &mut dyn FnMut(Notice),
    ) -> Result<(Self, Option<Ledger>), Error> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(refusal(path, "is not a regular file, so it cannot be a journal"));
        }
        let file = disk::open_locked(path, notify)?;
        let mut reading = Reading::new(part, cancel);
        let ending = reading.add_file(path, &file, notify)?;
        Ok((Self { path: path.into(), file, ending, stamp: None, unsynced_since: None }, reading.ledger))
    }

    /// Whether the file has been deleted, replaced or changed by something else since the last append.
    pub fn is_disturbed(&self) -> bool {
        self.stamp.as_ref().is_some_and(|stamp| !stamp.fits(&self.path))
    }

    /// Writes the header too, unless the journal ends under an equal one.
    pub fn append(&mut self, header: &Header, records: impl Iterator<Item = Record>) -> Result<(), Error> {
        let mut text = if std::mem::take(&mut self.ending.lacks_newline) { b"\n".to_vec() } else { vec![] };
        if self.ending.header.as_ref() != Some(header) {
            self.ending.header.insert(header.clone()).write(&mut text);
        }
        let seal = header.subject.seal();
        records.for_each(|record| seal.write_record(record, &mut text));
        let is_first = self.stamp.is_none();
        if is_first || !text.is_empty() {
            self.write(&text).map_err(io_error(&self.path))?;
        }
        if !is_first {
            return self.keep_syncing();
        }
        // Keeps a new file's name through a power cut, where the platform can sync a folder.
        let _ = File::open(self.path.with_file_name(".")).and_then(|folder| folder.sync_all());
        self.sync()
    }

    /// Call it now and then, so that the last records reach the disk.
    pub fn keep_syncing(&mut self) -> Result<(), Error> {
        if self.unsynced_since.is_some_and(|since| since.elapsed() >= SYNC_INTERVAL) {
            self.sync()
        } else {
            Ok(())
        }
    }

    fn write(&mut self, text: &[u8]) -> std::io::Result<()> {
        if self.stamp.is_none() && self.ending.is_torn {
            self.file.set_len(self.ending.sound_bytes)?;
        }
        self.file.seek(SeekFrom::End(0))?;
        self.file.write_all(text)?;
        self.ending.sound_bytes += text.len() as u64;
        self.unsynced_since.get_or_insert_with(Instant::now);
        self.restamp()
    }

    fn restamp(&mut self) -> std::io::Result<()> {
        self.stamp = Some(Stamp::new(&self.file.metadata()?, self.ending.sound_bytes));
        Ok(())
    }

    pub fn sync(&mut self) -> Result<(), Error> {
        match self.unsynced_since.take() {
            // A file server sets the file's time when the bytes reach it.
            Some(_) => disk::sync(&self.file).and_then(|()| self.restamp()).map_err(io_error(&self.path)),
            None => Ok(()),
        }
    }
}
