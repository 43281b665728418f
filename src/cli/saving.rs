//! Writing a result to a file without destroying anything else.

use super::exit::usage;
use super::output::print;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// How much of a file is read to tell its kind.
const LONGEST_START: u64 = 64 << 20;

/// A file that a command is to write.
pub struct Output<'a> {
    pub path: &'a Path,
    /// What it is, for messages.
    pub kind: &'static str,
    /// Whether a file's text is an earlier output of this kind.
    pub is_of_kind: fn(&str) -> bool,
}

impl Output<'_> {
    /// Fails if saving would, and leaves every file as it is. Returns the file's one true name, unless it is a stream.
    pub fn check(&self) -> Result<Option<PathBuf>> {
        if self.is_stream() {
            return Ok(None);
        }
        let target = self.target().with_context(|| self.cannot_write())?;
        if self.holds_something() && !self.holds_its_kind() {
            let path = self.path.display();
            let kind = self.kind;
            return Err(usage(format!(
                "{path} exists and is no {kind}, so it is left as it is; name another file"
            )));
        }
        if target.exists() {
            File::options().append(true).open(&target).with_context(|| self.cannot_write())?;
        }
        draft(&target).with_context(|| self.cannot_write())?;
        Ok(Some(target))
    }

    /// The file changes at once or not at all. A result that is not whole replaces nothing, but goes beside it.
    pub fn save(&self, text: &str, is_whole: bool) -> Result<()> {
        self.write(text, is_whole).with_context(|| self.cannot_write())
    }

    fn write(&self, text: &str, is_whole: bool) -> Result<()> {
        if self.is_stdout() {
            return print(text);
        }
        if self.is_stream() {
            return Ok(File::options().append(true).open(self.path)?.write_all(text.as_bytes())?);
        }
        let target = self.target()?;
        let mut draft = draft(&target)?;
        draft.as_file_mut().write_all(text.as_bytes())?;
        let _ = draft.as_file().sync_all();
        // It may have changed since it was checked.
        if !self.holds_something() || is_whole && self.holds_its_kind() {
            target.metadata().map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
            draft.persist(target)?;
            return Ok(());
        }
        let word = if is_whole { "new" } else { "interrupted" };
        let ending = target.extension().map_or(String::new(), |ending| format!(".{}", ending.display()));
        let mut names = (1..).map(|number| target.with_extension(format!("{word}-{number}{ending}")));
        let beside = names.find(|name| name.symlink_metadata().is_err()).expect("the names never end");
        draft.persist_noclobber(&beside)?;
        note!("{} is left as it is; this result is in {}", self.path.display(), beside.display());
        Ok(())
    }

    pub fn is_stdout(&self) -> bool {
        ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].iter().any(|name| self.path == *name)
    }

    /// A pipe, a device, or a file that the shell has opened.
    fn is_stream(&self) -> bool {
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
            .iter()
            .any(|name| self.path.starts_with(name))
            || self.path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
    }

    /// Links are followed, so that they stay links.
    fn target(&self) -> std::io::Result<PathBuf> {
        match self.path.file_name() {
            Some(name) if self.path.symlink_metadata().is_err() => {
                Ok(self.path.with_file_name(".").canonicalize()?.join(name))
            }
            _ => self.path.canonicalize(),
        }
    }

    fn holds_something(&self) -> bool {
        self.path.metadata().is_ok_and(|metadata| metadata.len() > 0)
    }

    fn holds_its_kind(&self) -> bool {
        let mut text = String::new();
        File::open(self.path).and_then(|file| file.take(LONGEST_START).read_to_string(&mut text)).is_ok()
            && (self.is_of_kind)(&text)
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

/// A new file in the folder of `target`, with ordinary permissions.
fn draft(target: &Path) -> std::io::Result<NamedTempFile> {
    tempfile::Builder::new().make_in(target.with_file_name("."), |path| File::create_new(path))
}
