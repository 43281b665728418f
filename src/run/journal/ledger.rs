//! One table of the finished units that journals hold.

use super::format::Header;
use super::routes::{RouteKind, Routes};
use crate::error::grow;
use crate::method::Plan;
use crate::run::runner::Record;
use crate::{Error, JournalError, Notice, Shard};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A header, and the file that it stands in.
#[derive(Clone)]
pub struct Section {
    pub path: PathBuf,
    pub header: Header,
    /// The time of all its records, repeated ones too.
    pub seconds: f64,
}

/// The records of a unit that have one sum. All but `routes` is that of the first.
#[derive(Clone, Copy)]
pub struct Entry {
    pub sum: u128,
    seconds: f32,
    pub section: u32,
    /// From 1.
    line: u32,
    /// None while the unit has no record.
    pub routes: Routes,
}

/// A plan, and what journals hold of it.
pub struct Ledger {
    pub plan: Plan,
    pub sections: Vec<Section>,
    /// By unit; empty until there is a record.
    entries: Vec<Entry>,
    /// By unit, the entries with other sums.
    rivals: BTreeMap<usize, Vec<Entry>>,
}

impl Ledger {
    pub fn new(plan: Plan) -> Self {
        Self { plan, sections: vec![], entries: vec![], rivals: BTreeMap::new() }
    }

    /// Adds a record of the last section.
    pub fn add(&mut self, Record { unit, sum, seconds }: Record, line: u64) -> Result<(), Error> {
        let number = self.sections.len() - 1;
        let section = &mut self.sections[number];
        section.seconds += seconds;
        let line = line.try_into().unwrap_or(u32::MAX);
        let new = Entry {
            sum,
            seconds: seconds as f32,
            section: number as u32,
            line,
            routes: section.header.routes(),
        };
        grow(&mut self.entries, self.plan.units.len(), Entry { routes: Routes::default(), ..new })?;
        let first = &mut self.entries[unit];
        if first.routes.len() == 0 {
            *first = new;
        } else if first.sum == sum {
            first.routes = first.routes.with(new.routes);
        } else {
            let rivals = self.rivals.entry(unit).or_default();
            match rivals.iter_mut().find(|rival| rival.sum == sum) {
                Some(rival) => rival.routes = rival.routes.with(new.routes),
                None => rivals.push(new),
            }
        }
        Ok(())
    }

    /// Where two routes agree against single ones, takes their sum. Call it when all has been read.
    pub fn settle(&mut self, notify: &mut dyn FnMut(Notice)) {
        for (&unit, rivals) in &mut self.rivals {
            if let Some(best) = rivals.iter_mut().find(|rival| rival.routes.len() > 1) {
                std::mem::swap(best, &mut self.entries[unit]);
            }
        }
        for (&unit, rivals) in self.rivals.iter().filter(|&(&unit, _)| !self.is_disputed(unit)) {
            for rival in rivals {
                notify(Notice::Overruled {
                    unit,
                    place: self.place(rival),
                    recorded: rival.sum,
                    agreed: self.entries[unit].sum,
                });
            }
        }
    }

    pub fn is_disputed(&self, unit: usize) -> bool {
        let is_settled = |rivals: &Vec<Entry>| {
            self.entries[unit].routes.len() > 1 && rivals.iter().all(|rival| rival.routes.len() == 1)
        };
        !self.rivals.get(&unit).is_none_or(is_settled)
    }

    pub fn disputed(&self) -> impl Iterator<Item = usize> {
        self.rivals.keys().copied().filter(|&unit| self.is_disputed(unit))
    }

    pub fn check_undisputed(&self) -> Result<(), Error> {
        let Some(unit) = self.disputed().next() else { return Ok(()) };
        let both = [&self.entries[unit], &self.rivals[&unit][0]];
        let places = Box::new(both.map(|entry| self.place(entry)));
        Err(JournalError::Conflict { unit, sums: both.map(|entry| entry.sum), places }.into())
    }

    /// Whether two routes agree on its sum, and that stands.
    pub fn is_verified(&self, unit: usize) -> bool {
        self.entry(unit).is_some_and(|entry| entry.routes.len() > 1) && !self.is_disputed(unit)
    }

    pub fn entry(&self, unit: usize) -> Option<&Entry> {
        self.entries.get(unit).filter(|entry| entry.routes.len() > 0)
    }

    /// One for each sum that the unit has been given.
    pub fn entries(&self, unit: usize) -> impl Iterator<Item = &Entry> {
        self.entry(unit).into_iter().chain(self.rivals.get(&unit).into_iter().flatten())
    }

    /// Those that have given the unit any sum.
    pub fn routes(&self, unit: usize) -> Routes {
        self.entries(unit).fold(Routes::default(), |all, entry| all.with(entry.routes))
    }

    pub fn record(&self, unit: usize) -> Option<Record> {
        self.entry(unit).map(|entry| Record { unit, sum: entry.sum, seconds: entry.seconds.into() })
    }

    pub fn records(&self) -> impl Iterator<Item = Record> + Clone + '_ {
        (0..self.entries.len()).filter_map(|unit| self.record(unit))
    }

    /// The shards that runs of the count, and not of an audit, say they were given.
    pub fn shards(&self) -> impl Iterator<Item = (&Header, Shard)> {
        let counts = self
            .sections
            .iter()
            .map(|section| &section.header)
            .filter(|header| header.route == RouteKind::Fastest);
        counts.filter_map(|header| Some((header, header.shard?)))
    }

    /// A record for each sum and route, under one header for each program and route. A sum's first has its time.
    pub fn by_writer(&self) -> Vec<(&Header, Vec<Record>)> {
        let mut groups: Vec<(&Header, Vec<Record>)> = vec![];
        let mut group_of = vec![];
        for Section { header, .. } in &self.sections {
            let is_alike = |(other, _): &(&Header, _)| {
                (&other.program, &other.kernel, other.route)
                    == (&header.program, &header.kernel, header.route)
            };
            group_of.push(groups.iter().position(is_alike).unwrap_or_else(|| {
                groups.push((header, vec![]));
                groups.len() - 1
            }));
        }
        let routes: Vec<Routes> = groups.iter().map(|(header, _)| header.routes()).collect();
        for (unit, entry) in
            (0..self.entries.len()).flat_map(|unit| self.entries(unit).map(move |entry| (unit, entry)))
        {
            let first = group_of[entry.section as usize];
            let mut written = Routes::default();
            for group in [first].into_iter().chain(0..groups.len()) {
                if entry.routes.contains(routes[group]) && !written.contains(routes[group]) {
                    written = written.with(routes[group]);
                    let seconds = if group == first { entry.seconds.into() } else { 0.0 };
                    groups[group].1.push(Record { unit, sum: entry.sum, seconds });
                }
            }
        }
        groups
    }

    pub fn place(&self, entry: &Entry) -> String {
        format!("{} line {}", self.sections[entry.section as usize].path.display(), entry.line)
    }
}
