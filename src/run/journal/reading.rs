//! Reading journals into a ledger.

use super::format::{BadHeader, Header, MAGIC, Seal, Subject};
use super::ledger::{Ledger, Section};
use super::lines::LineFeeds;
use super::{io_error, refusal};
use crate::method::{Part, Plan};
use crate::{Cancel, Error, Notice};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

/// No sound line is half as long, and longer ones are read in pieces.
const LONGEST_LINE: u64 = 4096;

/// How a file ends.
#[derive(Default)]
pub struct Ending {
    /// Its length without any torn last line.
    pub sound_bytes: u64,
    pub is_torn: bool,
    pub lacks_newline: bool,
    /// Its last, of whatever part.
    pub header: Option<Header>,
}

/// The records of one part, as they come in. Those of the board's other parts are passed over.
pub struct Reading<'a> {
    part: Part,
    cancel: &'a Cancel,
    /// The first of any part.
    pub first: Option<Section>,
    /// All that have a header.
    parts: Vec<Part>,
    /// It starts with the part's first header.
    pub ledger: Option<Ledger>,
}

impl<'a> Reading<'a> {
    pub fn new(part: Part, cancel: &'a Cancel) -> Self {
        Self { part, cancel, first: None, parts: vec![], ledger: None }
    }

    /// A file that was cut before the end of its first header adds nothing.
    pub fn add_file(
        &mut self,
        path: &Path,
        file: impl Read,
        notify: &mut dyn FnMut(Notice),
    ) -> Result<Ending, Error> {
        let mut file = BufReader::with_capacity(1 << 16, LineFeeds::new(file));
        let mut text = vec![];
        let mut ending = Ending::default();
        let mut line = 1;
        let mut seal: Option<Seal> = None;
        loop {
            self.cancel.check()?;
            text.clear();
            let bytes =
                file.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut text).map_err(io_error(path))? as u64;
            if bytes == 0 {
                return Ok(ending);
            }
            let (record, header) = cut_at_header(text.trim_ascii());
            let mut is_sound = match ending.header.as_ref().zip(seal.as_ref()) {
                Some((above, seal)) => {
                    record.is_empty() || self.add_record(&above.subject, seal, record, line)?
                }
                None => false,
            };
            match header.map(Header::parse) {
                Some(Ok(header)) => {
                    seal = Some(header.subject.seal());
                    ending.header = Some(header.clone());
                    self.add_section(Section { path: path.into(), header, seconds: 0.0 })?;
                    is_sound = true;
                }
                Some(Err(BadHeader::Version(version))) => {
                    return Err(refusal(
                        path,
                        format!("is a journal in format {version}, which needs a newer nqueens"),
                    ));
                }
                Some(Err(BadHeader::Damaged)) => is_sound = false,
                None => {}
            }
            let is_torn = || {
                let is_last = !text.ends_with(b"\n") && bytes < LONGEST_LINE;
                let text = if seal.is_some() { text.trim_ascii_start() } else { &text };
                is_last && (Header::may_begin_with(text) || seal.is_some() && Seal::may_begin_with(text))
            };
            match (is_sound, &seal) {
                (true, _) => {}
                _ if is_torn() => return Ok(Ending { is_torn: true, ..ending }),
                (false, Some(_)) => notify(Notice::DamagedLine { path: path.into(), line }),
                (false, None) if header.is_some() => {
                    let reason =
                        "has a damaged header; put the first line of any journal of the same count before it";
                    return Err(refusal(path, reason));
                }
                (false, None) => return Err(refusal(path, "is not an nqueens journal")),
            }
            ending.sound_bytes += bytes;
            ending.lacks_newline = !text.ends_with(b"\n");
            line += u64::from(!ending.lacks_newline);
        }
    }

    fn add_section(&mut self, section: Section) -> Result<(), Error> {
        let subject = &section.header.subject;
        let conflict = |other: &Section| {
            let this = subject.describe();
            let that = other.header.subject.describe();
            Err(refusal(
                &section.path,
                format!("holds another count ({this}) than {} ({that})", other.path.display()),
            ))
        };
        let first = self.first.get_or_insert_with(|| section.clone());
        if subject.problem != first.header.subject.problem {
            return conflict(first);
        }
        if !self.parts.contains(&subject.part) {
            self.parts.push(subject.part);
        }
        match &mut self.ledger {
            _ if subject.part != self.part => {}
            Some(ledger) if *subject != ledger.sections[0].header.subject => {
                return conflict(&ledger.sections[0]);
            }
            Some(ledger) => ledger.sections.push(section),
            None => {
                let plan = Plan::new(&subject.problem, subject.part, subject.method, self.cancel)?;
                if *subject != Subject::of(&plan) {
                    return Err(refusal(
                        &section.path,
                        "has a list of units that this version of nqueens does not know",
                    ));
                }
                self.ledger.insert(Ledger::new(plan)).sections.push(section);
            }
        }
        Ok(())
    }

    /// Returns whether the text is a sound record.
    fn add_record(&mut self, subject: &Subject, seal: &Seal, text: &[u8], line: u64) -> Result<bool, Error> {
        let Some(record) = seal.parse_record(text).filter(|record| record.unit < subject.units) else {
            return Ok(false);
        };
        self.ledger
            .as_mut()
            .filter(|_| subject.part == self.part)
            .map_or(Ok(()), |ledger| ledger.add(record, line))?;
        Ok(true)
    }
}

/// The parts that a journal has begun, as far as it can be read. Whoever opens it next names any fault.
pub fn parts_in(path: &Path, cancel: &Cancel) -> Vec<Part> {
    let mut reading = Reading::new(Part::All, cancel);
    // Opening a pipe would wait for a writer.
    if let Some(Ok(file)) = path.is_file().then(|| std::fs::File::open(path)) {
        _ = reading.add_file(path, file, &mut drop);
    }
    reading.parts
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
