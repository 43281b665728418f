//! Appending to a journal.

use super::format::{Header, Seal};
use super::ledger::{Ending, Ledger};
use super::{io_error, refusal};
use crate::run::runner::Record;
use crate::{Error, JournalError, Notice};
use std::fs::{File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The longest that a written record waits to reach the disk.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

/// A journal that has been locked and read, but not yet changed.
pub struct Opened {
    path: PathBuf,
    file: File,
    ending: Ending,
}

impl Opened {
    /// Creates the file if need be. There is no ledger if it has no header yet.
    pub fn new(path: &Path, notify: &mut dyn FnMut(Notice)) -> Result<(Self, Option<Ledger>), Error> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(refusal(path, "is not a regular file, so it cannot be a journal"));
        }
        let file = File::options().read(true).append(true).create(true).open(path).map_err(io_error(path))?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(JournalError::Locked(path.into()).into()),
            // Some cluster file systems have no locks. Two writers could waste work, but not falsify it.
            Err(TryLockError::Error(error)) if error.kind() == ErrorKind::Unsupported => {
                notify(Notice::Unlocked(path.into()))
            }
            Err(TryLockError::Error(error)) => return Err(io_error(path)(error)),
        }
        let mut ledger = None;
        let ending = Ledger::read(&mut ledger, path, &file, notify)?;
        Ok((Self { path: path.into(), file, ending }, ledger))
    }

    /// Drops any torn last line, and adds the header of this run unless the journal ends under an equal one.
    pub fn start(self, header: &Header, last_header: Option<&Header>) -> Result<Writer, Error> {
        let Self { path, file, ending } = self;
        if file.metadata().map_err(io_error(&path))?.len() > ending.sound_bytes {
            File::options()
                .write(true)
                .open(&path)
                .and_then(|file| file.set_len(ending.sound_bytes))
                .map_err(io_error(&path))?;
        }
        let mut text = if ending.lacks_newline { b"\n".to_vec() } else { vec![] };
        if last_header != Some(header) {
            header.write(&mut text);
        }
        let mut writer = Writer { path, file, seal: header.subject.seal(), text, unsynced_since: None };
        writer.append(&[])?;
        writer.sync()?;
        // Keeps a new file's name through a power cut, where the platform can sync a folder.
        let _ = File::open(writer.path.with_file_name(".")).and_then(|folder| folder.sync_all());
        Ok(writer)
    }
}

pub struct Writer {
    pub path: PathBuf,
    file: File,
    seal: Seal,
    /// Not yet written.
    text: Vec<u8>,
    unsynced_since: Option<Instant>,
}

impl Writer {
    /// Call it now and then even without records, so that the last ones are synced.
    pub fn append(&mut self, records: &[Record]) -> Result<(), Error> {
        records.iter().for_each(|&record| self.seal.write_record(record, &mut self.text));
        if !self.text.is_empty() {
            self.file.write_all(&std::mem::take(&mut self.text)).map_err(io_error(&self.path))?;
            self.unsynced_since.get_or_insert_with(Instant::now);
        }
        if self.unsynced_since.is_some_and(|since| since.elapsed() >= SYNC_INTERVAL) {
            self.sync()
        } else {
            Ok(())
        }
    }

    pub fn sync(&mut self) -> Result<(), Error> {
        self.unsynced_since.take().map_or(Ok(()), |_| self.file.sync_data().map_err(io_error(&self.path)))
    }
}
