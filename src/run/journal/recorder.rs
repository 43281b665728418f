//! A count's journal through its life: resumed or started, appended to, and closed.

use super::format::Header;
use super::ledger::Ledger;
use super::writer::{Opened, Writer};
use super::{io_error, refusal};
use crate::board::Problem;
use crate::method::Plan;
use crate::run::counter::Journalling;
use crate::run::runner::Record;
use crate::{Error, Kernel, Method, Notice};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

type Notify<'a> = &'a mut dyn FnMut(Notice);

pub enum Recorder {
    Off,
    /// An automatic journal that the count may be too short to need.
    Waiting {
        path: PathBuf,
        header: Header,
        start: Instant,
        delay: Duration,
        records: Vec<Record>,
    },
    Writing {
        writer: Writer,
        automatic: bool,
    },
}

impl Recorder {
    /// Also plans the count, by the journal's method if it has one.
    pub fn open(
        journalling: &Journalling,
        problem: Problem,
        method: Method,
        kernel: Kernel,
        notify: Notify,
    ) -> Result<(Self, Ledger), Error> {
        let afresh = || Ledger::new(Plan::new(problem.clone(), method));
        let resume = |path: &Path, automatic, notify: Notify| {
            let (opened, found) = Opened::new(path, notify)?;
            let ledger = found.unwrap_or_else(afresh);
            let last_header = ledger.sections.last().map(|section| &section.header);
            if let Some(other) = last_header.filter(|header| header.subject.problem != problem) {
                return Err(refusal(
                    path,
                    format!("is the journal of another problem: {}", other.subject.describe()),
                ));
            }
            let writer = opened.start(&Header::new(&ledger.plan, kernel), last_header)?;
            if last_header.is_some() {
                notify(Notice::Resuming {
                    path: path.into(),
                    method: ledger.plan.method,
                    units: ledger.records().count(),
                });
            }
            Ok((Self::Writing { writer, automatic }, ledger))
        };
        match journalling {
            Journalling::Off => Ok((Self::Off, afresh())),
            Journalling::File(path) => resume(path, false, notify),
            Journalling::Automatic { folder, delay } => {
                let path = folder.join(automatic_name(&problem, method));
                if path.exists() {
                    return resume(&path, true, notify)
                        .or_else(|error| Ok((Self::give_up(&error, notify), afresh())));
                }
                let ledger = afresh();
                let header = Header::new(&ledger.plan, kernel);
                Ok((
                    Self::Waiting { path, header, start: Instant::now(), delay: *delay, records: vec![] },
                    ledger,
                ))
            }
        }
    }

    fn give_up(error: &Error, notify: Notify) -> Self {
        notify(Notice::NotJournalling(error.to_string()));
        Self::Off
    }

    pub fn add(&mut self, new: &[Record], notify: Notify) -> Result<(), Error> {
        match self {
            Self::Off => {}
            Self::Waiting { path, header, start, delay, records } => {
                records.extend(new);
                if start.elapsed() >= *delay {
                    *self = match start_late(path, header, records, notify) {
                        Ok(writer) => Self::Writing { writer, automatic: true },
                        Err(error) => Self::give_up(&error, notify),
                    };
                }
            }
            Self::Writing { writer, automatic } => match writer.append(new) {
                Err(error) if *automatic => *self = Self::give_up(&error, notify),
                Err(error) => {
                    // Nothing may follow a line that was half written.
                    *self = Self::Off;
                    return Err(error);
                }
                Ok(()) => {}
            },
        }
        Ok(())
    }

    /// Returns where the journal is. A finished automatic one is set aside, so that the next count starts afresh.
    pub fn close(self, finished: bool, notify: Notify) -> Result<Option<PathBuf>, Error> {
        let Self::Writing { mut writer, automatic } = self else { return Ok(None) };
        let closed = writer
            .sync()
            .and_then(|()| if automatic && finished { set_aside(&writer.path) } else { Ok(writer.path) });
        match closed {
            Err(error) if automatic => Self::give_up(&error, notify).close(finished, notify),
            closed => closed.map(Some),
        }
    }
}

/// Named for the method asked for, so that the same command finds it whatever `auto` picks in later releases.
fn automatic_name(problem: &Problem, method: Method) -> String {
    let squares: Vec<u8> = problem.rows.iter().flat_map(|row| row.0.to_le_bytes()).collect();
    let constraints =
        if problem.is_open() { String::new() } else { format!("-{:08x}", crc32fast::hash(&squares)) };
    format!("n{}{constraints}-{method}.journal", problem.size())
}

fn start_late(path: &Path, header: &Header, records: &[Record], notify: Notify) -> Result<Writer, Error> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(io_error(path))?;
    // Another run of the same count may have come and gone meanwhile.
    let (opened, found) = Opened::new(path, notify)?;
    if found.is_some_and(|ledger| ledger.sections[0].header.subject != header.subject) {
        return Err(refusal(path, "is the journal of another count"));
    }
    let mut writer = opened.start(header, None)?;
    writer.append(records)?;
    notify(Notice::Journalling(path.into()));
    Ok(writer)
}

pub fn set_aside(path: &Path) -> Result<PathBuf, Error> {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    let record = path.with_extension(format!("finished-{now}.journal"));
    std::fs::rename(path, &record).map_err(io_error(path))?;
    Ok(record)
}
