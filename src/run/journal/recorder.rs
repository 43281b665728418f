//! A count's journal through its life: resumed or started, appended to, mended and closed.

use super::automatic;
use super::format::Header;
use super::ledger::Ledger;
use super::writer::Writer;
use super::{io_error, refusal};
use crate::board::Problem;
use crate::method::{Part, Plan, Route};
use crate::run::runner::Record;
use crate::run::threads::Allowance;
use crate::{Cancel, Error, Method, Notice, Shard};
use std::path::{Path, PathBuf};
use std::sync::Arc;

type Notify<'a> = &'a mut dyn FnMut(Notice);

/// Where a count is journalled.
#[derive(Clone)]
pub enum Journalling {
    Off,
    File(PathBuf),
    Automatic { folder: PathBuf, delay: std::time::Duration },
}

/// What a count is of.
pub struct Request<'a> {
    pub problem: &'a Problem,
    pub part: Part,
    /// A journal's own overrides it.
    pub method: Method,
    /// That of its first records.
    pub route: Route,
    /// None for an audit, which keeps to its method, and takes a journal whose records disagree.
    pub shard: Option<Shard>,
    pub allowance: Allowance,
    pub cancel: &'a Cancel,
}

pub struct Recorder {
    /// The plan, and the records of earlier runs.
    pub ledger: Arc<Ledger>,
    /// Those of this run, if they may have to be written later or again.
    records: Vec<(Header, Vec<Record>)>,
    header: Header,
    pub is_automatic: bool,
    state: State,
}

enum State {
    Off,
    /// For an automatic journal, which the count may be too short to need.
    Waiting(PathBuf),
    Writing(Box<Writer>),
    Closed(PathBuf),
}

impl Recorder {
    /// Also plans the count.
    pub fn open(journalling: &Journalling, request: &Request, notify: Notify) -> Result<Self, Error> {
        match journalling {
            Journalling::Off => Self::afresh(request),
            Journalling::File(path) => Self::resume(path, request, notify),
            Journalling::Automatic { folder, .. } => {
                let own = automatic::path(folder, request.problem, request.part, request.method);
                let mut recorder = (!own.exists()).then(|| Self::afresh(request)).transpose()?;
                let begun = match &recorder {
                    Some(recorder) => {
                        automatic::under_other_name(folder, request.method, &recorder.header.subject)
                    }
                    None => Some(own.clone()),
                };
                let state = match begun.map(|path| Self::resume(&path, request, notify)) {
                    Some(Ok(resumed)) => return Ok(Self { is_automatic: true, ..resumed }),
                    Some(Err(Error::Cancelled)) => return Err(Error::Cancelled),
                    Some(Err(error)) => give_up(&error, notify),
                    None => State::Waiting(own),
                };
                Ok(Self {
                    is_automatic: true,
                    state,
                    ..recorder.take().map_or_else(|| Self::afresh(request), Ok)?
                })
            }
        }
    }

    fn new(ledger: Ledger, request: &Request) -> Self {
        let threads = request.allowance.threads_for(&*ledger.plan.units);
        let header = Header::new(&ledger.plan, request.route, request.shard, threads);
        Self { ledger: Arc::new(ledger), records: vec![], header, is_automatic: false, state: State::Off }
    }

    fn afresh(request: &Request) -> Result<Self, Error> {
        let plan = Plan::new(request.problem, request.part, request.method, request.cancel)?;
        Ok(Self::new(Ledger::new(plan), request))
    }

    fn resume(path: &Path, request: &Request, notify: Notify) -> Result<Self, Error> {
        let (mut writer, mut found) = Writer::open(path, request.part, request.cancel, notify)?;
        check_problem(&writer, request.problem)?;
        match &mut found {
            Some(ledger) if request.shard.is_some() => {
                ledger.settle(notify);
                ledger.check_undisputed()?;
            }
            Some(other) if other.plan.method != request.method => {
                let count = other.sections[0].header.subject.describe();
                return Err(refusal(path, format!("is the journal of another count: {count}")));
            }
            _ => {}
        }
        let units = found.as_ref().map(|ledger| ledger.records().count());
        let recorder =
            found.map_or_else(|| Self::afresh(request), |ledger| Ok(Self::new(ledger, request)))?;
        // A part that is finished needs no header of this run.
        let is_finished = units == Some(recorder.ledger.plan.units.len());
        let header = writer.ending.header.clone().filter(|_| is_finished);
        writer.append(header.as_ref().unwrap_or(&recorder.header), std::iter::empty())?;
        if let Some(units) = units {
            notify(Notice::Resuming { path: path.into(), method: recorder.ledger.plan.method, units });
        }
        Ok(Self { state: State::Writing(writer.into()), ..recorder })
    }

    /// The file that holds all its records, if one does.
    pub fn path(&self) -> Option<&Path> {
        match &self.state {
            State::Writing(writer) => Some(&writer.path),
            State::Closed(path) => Some(path),
            State::Off | State::Waiting(_) => None,
        }
    }

    /// The time that the records of this run took, added up.
    pub fn seconds(&self) -> f64 {
        self.records.iter().flat_map(|(_, records)| records).map(|record| record.seconds).sum()
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.state, State::Waiting(_))
    }

    /// Starts the automatic journal that has been waiting, if one has.
    pub fn start(&mut self, notify: Notify) -> Result<(), Error> {
        let State::Waiting(path) = &self.state else { return Ok(()) };
        let path = path.clone();
        let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(io_error(&path));
        let outcome =
            folder.and_then(|()| self.catch_up(&path, notify)).map(|_| notify(Notice::Journalling(path)));
        self.settle(outcome, notify)
    }

    pub fn add(&mut self, route: Route, new: &[Record], notify: Notify) -> Result<(), Error> {
        if matches!(self.state, State::Off) || new.is_empty() {
            return Ok(());
        }
        let header = self.header.by(route);
        match self.records.iter_mut().find(|(known, _)| *known == header) {
            Some((_, records)) => records.extend(new),
            None => self.records.push((header.clone(), new.to_vec())),
        }
        self.write(|writer| writer.append(&header, new.iter().copied()), notify)
    }

    /// Call it now and then, so that the records reach the disk and stay there.
    pub fn tend(&mut self, notify: Notify) -> Result<(), Error> {
        self.write(Writer::keep_syncing, notify)
    }

    fn write(
        &mut self,
        write: impl FnOnce(&mut Writer) -> Result<(), Error>,
        notify: Notify,
    ) -> Result<(), Error> {
        let outcome = match &mut self.state {
            State::Writing(writer) if writer.is_disturbed() => self.mend(notify),
            State::Writing(writer) => write(writer),
            _ => Ok(()),
        };
        self.settle(outcome, notify)
    }

    /// Makes sure that the journal has every record, and releases it.
    pub fn close(&mut self, notify: Notify) -> Result<(), Error> {
        self.tend(notify)?;
        let State::Writing(writer) = &mut self.state else { return Ok(()) };
        let outcome = writer.sync();
        self.state = State::Closed(writer.path.clone());
        self.settle(outcome, notify)
    }

    /// After a failure nothing more is written, since nothing may follow a line that was half written.
    fn settle(&mut self, outcome: Result<(), Error>, notify: Notify) -> Result<(), Error> {
        let Err(error) = outcome else { return Ok(()) };
        if self.is_automatic {
            self.state = give_up(&error, notify);
            return Ok(());
        }
        self.state = State::Off;
        Err(error)
    }

    /// Writes again what the journal has lost. If something else has taken its place, the records go beside that.
    fn mend(&mut self, notify: Notify) -> Result<(), Error> {
        let Some(path) = self.path().map(PathBuf::from) else { return Ok(()) };
        // Its lock must go before the file is opened again.
        self.state = State::Off;
        match self.catch_up(&path, notify) {
            Ok(0) => Ok(()),
            Ok(units) => {
                notify(Notice::Rewritten { path, units });
                Ok(())
            }
            Err(error) => {
                let beside = automatic::dated(&path, "rescued");
                let rescue = match self.catch_up(&beside, notify) {
                    Ok(_) => format!("its records are saved in {}", beside.display()),
                    Err(_) => "its records could not be saved".into(),
                };
                Err(refusal(&path, format!("was removed or replaced during the count ({error}); {rescue}")))
            }
        }
    }

    /// Opens a journal, adds the records that it lacks, and returns their number.
    fn catch_up(&mut self, path: &Path, notify: Notify) -> Result<usize, Error> {
        // Saving must go on when the count has been stopped.
        let (mut writer, found) = Writer::open(path, self.header.subject.part, &Cancel::new(), notify)?;
        check_problem(&writer, &self.header.subject.problem)?;
        if found.as_ref().is_some_and(|ledger| ledger.sections[0].header.subject != self.header.subject) {
            return Err(refusal(path, "is the journal of another count"));
        }
        let mut added = 0;
        let own = self.records.iter().map(|(header, records)| (header, records.clone()));
        for (header, mut records) in self.ledger.by_writer().into_iter().chain(own) {
            let routes = header.routes();
            if let Some(found) = &found {
                records.retain(|record| {
                    !found
                        .entries(record.unit)
                        .any(|held| held.sum == record.sum && held.routes.contains(routes))
                });
            }
            added += records.len();
            if !records.is_empty() {
                writer.append(header, records.into_iter())?;
            }
        }
        writer.append(&self.header, std::iter::empty())?;
        self.state = State::Writing(writer.into());
        Ok(added)
    }
}

fn check_problem(writer: &Writer, problem: &Problem) -> Result<(), Error> {
    match &writer.ending.header {
        Some(other) if other.subject.problem != *problem => Err(refusal(
            &writer.path,
            format!("is the journal of another problem: {}", other.subject.describe()),
        )),
        _ => Ok(()),
    }
}

fn give_up(error: &Error, notify: Notify) -> State {
    notify(Notice::NotJournalling(error.to_string()));
    State::Off
}
