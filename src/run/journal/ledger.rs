//! Reading journals into one table of finished units.

use super::format::{BadHeader, Header, MAGIC, Seal, Subject};
use super::{io_error, refusal};
use crate::error::grow;
use crate::method::Plan;
use crate::run::runner::Record;
use crate::{Error, JournalError, Notice};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

/// No sound line is half as long, and longer ones are read in pieces.
const LONGEST_LINE: u64 = 4096;

/// A header, and the file that it stands in.
pub struct Section {
    path: PathBuf,
    pub header: Header,
}

#[derive(Clone, Copy)]
struct Entry {
    sum: u128,
    seconds: f32,
    section: u32,
    /// From 1, or 0 while the unit has no record.
    line: u64,
}

/// A plan, and what journals hold of it.
pub struct Ledger {
    pub plan: Plan,
    pub sections: Vec<Section>,
    /// By unit; empty until there is a record.
    entries: Vec<Entry>,
}

/// How a file ends.
#[derive(Default)]
pub struct Ending {
    /// Its length without any torn last line.
    pub sound_bytes: u64,
    pub lacks_newline: bool,
}

impl Ledger {
    pub fn new(plan: Plan) -> Self {
        Self { plan, sections: vec![], entries: vec![] }
    }

    /// Adds a file to the ledger, which its first header starts if there is none yet.
    /// A file that was cut before the end of that header adds nothing.
    pub fn read(
        ledger: &mut Option<Self>,
        path: &Path,
        file: impl Read,
        notify: &mut dyn FnMut(Notice),
    ) -> Result<Ending, Error> {
        let (mut file, mut text) = (BufReader::with_capacity(1 << 16, file), vec![]);
        let (mut ending, mut line, mut seal) = (Ending::default(), 1, None);
        loop {
            text.clear();
            let bytes =
                file.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut text).map_err(io_error(path))? as u64;
            if bytes == 0 {
                return Ok(ending);
            }
            let is_last = !text.ends_with(b"\n") && bytes < LONGEST_LINE;
            let (record, header) = cut_at_header(text.trim_ascii());
            let mut sound = record.is_empty() && seal.is_some();
            if let (Some(ledger), Some(seal)) = (ledger.as_mut(), &seal) {
                sound |= ledger.add_record(seal, record, line)?;
            }
            match header.map(Header::parse) {
                Some(Ok(header)) => {
                    seal = Some(header.subject.seal());
                    Self::add_section(ledger, Section { path: path.into(), header })?;
                    sound = true;
                }
                Some(Err(BadHeader::Version(version))) => {
                    return Err(refusal(
                        path,
                        format!("is a journal in format {version}, which needs a newer nqueens"),
                    ));
                }
                Some(Err(BadHeader::Damaged)) => sound = false,
                None => {}
            }
            match (sound, &seal) {
                (true, _) => {}
                (false, Some(_)) if is_last => return Ok(ending),
                (false, Some(_)) => notify(Notice::DamagedLine { path: path.into(), line }),
                (false, None) if is_last && text.iter().zip(MAGIC.as_bytes()).all(|(a, b)| a == b) => {
                    return Ok(ending);
                }
                (false, None) if header.is_some() => {
                    let reason =
                        "has a damaged header; put the first line of any journal of the same count before it";
                    return Err(refusal(path, reason));
                }
                (false, None) => return Err(refusal(path, "is not an nqueens journal")),
            }
            ending =
                Ending { sound_bytes: ending.sound_bytes + bytes, lacks_newline: !text.ends_with(b"\n") };
            line += u64::from(!ending.lacks_newline);
        }
    }

    fn add_section(ledger: &mut Option<Self>, section: Section) -> Result<(), Error> {
        let subject = &section.header.subject;
        let ledger =
            ledger.get_or_insert_with(|| Self::new(Plan::new(subject.problem.clone(), subject.method)));
        match ledger.sections.first() {
            None if *subject != Subject::of(&ledger.plan) => {
                Err(refusal(&section.path, "has a list of units that this version of nqueens does not know"))
            }
            Some(first) if *subject != first.header.subject => {
                let (this, that) = (subject.describe(), first.header.subject.describe());
                Err(refusal(
                    &section.path,
                    format!("holds another count ({this}) than {} ({that})", first.path.display()),
                ))
            }
            _ => {
                ledger.sections.push(section);
                Ok(())
            }
        }
    }

    /// Returns whether the text is a sound record.
    fn add_record(&mut self, seal: &Seal, text: &[u8], line: u64) -> Result<bool, Error> {
        let units = self.plan.units.len();
        let Some(Record { unit, sum, seconds }) =
            seal.parse_record(text).filter(|record| record.unit < units)
        else {
            return Ok(false);
        };
        let new = Entry { sum, seconds: seconds as f32, section: self.sections.len() as u32 - 1, line };
        grow(&mut self.entries, units, Entry { line: 0, ..new })?;
        match self.entries[unit] {
            Entry { line: 0, .. } => self.entries[unit] = new,
            old if old.sum != sum => {
                let places = Box::new([self.place(old), self.place(new)]);
                return Err(JournalError::Conflict { unit, sums: [old.sum, sum], places }.into());
            }
            _ => {}
        }
        Ok(true)
    }

    pub fn record(&self, unit: usize) -> Option<Record> {
        let entry = self.entries.get(unit).filter(|entry| entry.line != 0)?;
        Some(Record { unit, sum: entry.sum, seconds: entry.seconds.into() })
    }

    pub fn records(&self) -> impl Iterator<Item = Record> + Clone + '_ {
        (0..self.entries.len()).filter_map(|unit| self.record(unit))
    }

    /// The header under which a recorded unit stands.
    pub fn header_of(&self, unit: usize) -> &Header {
        &self.sections[self.entries[unit].section as usize].header
    }

    pub fn place_of(&self, unit: usize) -> String {
        self.place(self.entries[unit])
    }

    fn place(&self, entry: Entry) -> String {
        format!("{} line {}", self.sections[entry.section as usize].path.display(), entry.line)
    }
}

/// Splits a line where a header starts. One follows a torn line directly when files are joined with `cat`.
fn cut_at_header(line: &[u8]) -> (&[u8], Option<&[u8]>) {
    let start =
        line.contains(&b'q').then(|| line.windows(MAGIC.len()).rposition(|word| word == MAGIC.as_bytes()));
    match start.flatten() {
        Some(start) => (line[..start].trim_ascii(), Some(&line[start..])),
        None => (line, None),
    }
}
