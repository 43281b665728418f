//! The names of automatic journals.

use super::format::Subject;
use super::io_error;
use super::siblings::first_header;
use crate::board::Problem;
use crate::method::Part;
use crate::{Error, Method};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Named for the method asked for, so that the same command finds it whatever `auto` picks in later releases.
pub fn path(folder: &Path, problem: &Problem, part: Part, method: Method) -> PathBuf {
    let squares: Vec<u8> = problem.rows.iter().flat_map(|row| row.0.to_le_bytes()).collect();
    let constraints =
        if problem.is_open() { String::new() } else { format!("-{:08x}", crc32fast::hash(&squares)) };
    let kind = if part == Part::All { method.to_string() } else { part.to_string() };
    folder.join(format!("n{}{constraints}-{kind}.journal", problem.size()))
}

/// A journal of the same work that was begun with `auto` if a method is asked for now, or the reverse.
pub fn under_other_name(folder: &Path, asked: Method, subject: &Subject) -> Option<PathBuf> {
    let other = path(
        folder,
        &subject.problem,
        subject.part,
        if asked == Method::Auto { subject.method } else { Method::Auto },
    );
    first_header(&other).is_some_and(|header| header.subject == *subject).then_some(other)
}

/// A name beside a journal's that no file has.
pub fn dated(path: &Path, word: &str) -> PathBuf {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    let mut names = (now..).map(|time| path.with_extension(format!("{word}-{time}.journal")));
    names.find(|name| name.symlink_metadata().is_err()).expect("the names never end")
}

/// Renames a finished journal, so that the next count starts afresh.
pub fn set_aside(path: &Path) -> Result<PathBuf, Error> {
    let record = dated(path, "finished");
    std::fs::rename(path, &record).map_err(io_error(path))?;
    Ok(record)
}
