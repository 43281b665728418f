//! What differs among systems: locking a journal, syncing it, and telling whether it has been touched.

use super::io_error;
use crate::{Error, JournalError, Notice};
use std::fs::{File, Metadata, TryLockError};
use std::path::Path;
use std::time::SystemTime;

/// Opens or creates a file that others may then read, but not open likewise.
#[cfg(not(windows))]
pub fn open_locked(path: &Path, notify: &mut dyn FnMut(Notice)) -> Result<File, Error> {
    let file = File::options().read(true).append(true).create(true).open(path).map_err(io_error(path))?;
    heed_lock(file.try_lock(), path, notify).map(|()| file)
}

/// A lock on Windows would keep readers out too. Not sharing the right to write does what is wanted.
#[cfg(windows)]
pub fn open_locked(path: &Path, notify: &mut dyn FnMut(Notice)) -> Result<File, Error> {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ_AND_DELETE: u32 = 1 | 4;
    const SHARING_VIOLATION: i32 = 32;
    let file = File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .share_mode(SHARE_READ_AND_DELETE)
        .open(path);
    let is_taken = file.as_ref().is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION));
    heed_lock(if is_taken { Err(TryLockError::WouldBlock) } else { Ok(()) }, path, notify)?;
    file.map_err(io_error(path))
}

/// Cluster file systems lack locks in many ways. Two writers could waste work, but not falsify it.
fn heed_lock(
    outcome: Result<(), TryLockError>,
    path: &Path,
    notify: &mut dyn FnMut(Notice),
) -> Result<(), Error> {
    match outcome {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Err(JournalError::Locked(path.into()).into()),
        Err(TryLockError::Error(_)) => notify(Notice::Unlocked(path.into())),
    }
    Ok(())
}

/// Sends what has been written as far towards the disk as the file system can.
pub fn sync(file: &File) -> std::io::Result<()> {
    let outcome = file.sync_data();
    // On macOS that is a full sync, which network shares lack.
    #[cfg(unix)]
    let outcome = or_if_unsupported(outcome, || {
        or_if_unsupported(rustix::fs::fsync(file).map_err(Into::into), || Ok(()))
    });
    outcome
}

#[cfg(unix)]
fn or_if_unsupported(
    outcome: std::io::Result<()>,
    instead: impl FnOnce() -> std::io::Result<()>,
) -> std::io::Result<()> {
    use rustix::io::Errno;
    let unsupported = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOSYS, Errno::NOTTY, Errno::INVAL];
    match outcome.as_ref().err().and_then(Errno::from_io_error) {
        Some(errno) if unsupported.contains(&errno) => instead(),
        _ => outcome,
    }
}

/// It changes when a file is replaced or written to.
#[derive(PartialEq)]
pub struct Stamp {
    len: u64,
    modified: Option<SystemTime>,
    #[cfg(unix)]
    inode: u64,
}

impl Stamp {
    /// With the length that the file should have, in case something has come between writing and looking.
    pub fn new(metadata: &Metadata, len: u64) -> Self {
        Self {
            len,
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(metadata),
        }
    }

    pub fn fits(&self, path: &Path) -> bool {
        path.metadata().is_ok_and(|metadata| *self == Self::new(&metadata, metadata.len()))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use rustix::io::Errno;

    #[test]
    fn only_a_lock_that_is_held_stops_a_count() {
        let path = Path::new("on-nfs");
        for errno in [Errno::NOLCK, Errno::NOSYS, Errno::OPNOTSUPP] {
            let mut notices = vec![];
            heed_lock(Err(TryLockError::Error(errno.into())), path, &mut |notice| notices.push(notice))
                .unwrap();
            assert_eq!(notices, [Notice::Unlocked(path.into())]);
        }
        assert!(heed_lock(Err(TryLockError::WouldBlock), path, &mut drop).is_err());
    }

    #[test]
    fn a_sync_that_is_unsupported_is_no_failure_but_one_that_fails_is() {
        // A pipe can be synced in no way.
        let (_, pipe) = std::io::pipe().unwrap();
        sync(&File::from(std::os::fd::OwnedFd::from(pipe))).unwrap();
        assert!(or_if_unsupported(Err(Errno::NOTSUP.into()), || Ok(())).is_ok());
        assert!(or_if_unsupported(Err(Errno::IO.into()), || Ok(())).is_err());
    }
}
