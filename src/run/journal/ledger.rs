//! One table of the finished units that journals hold.

use super::format::Header;
use crate::error::grow;
use crate::method::Plan;
use crate::run::runner::Record;
use crate::{Error, JournalError};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A header, and the file that it stands in.
#[derive(Clone)]
pub struct Section {
    pub path: PathBuf,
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

impl Ledger {
    pub fn new(plan: Plan) -> Self {
        Self { plan, sections: vec![], entries: vec![] }
    }

    /// Adds a record of the last section.
    pub fn add(&mut self, Record { unit, sum, seconds }: Record, line: u64) -> Result<(), Error> {
        let new = Entry { sum, seconds: seconds as f32, section: self.sections.len() as u32 - 1, line };
        grow(&mut self.entries, self.plan.units.len(), Entry { line: 0, ..new })?;
        match self.entries[unit] {
            Entry { line: 0, .. } => self.entries[unit] = new,
            old if old.sum != sum => {
                let places = Box::new([self.place(old), self.place(new)]);
                return Err(JournalError::Conflict { unit, sums: [old.sum, sum], places }.into());
            }
            _ => {}
        }
        Ok(())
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

    /// The records, under one header for each program and kernel that wrote any.
    pub fn by_writer(&self) -> Vec<(&Header, Vec<Record>)> {
        let mut groups = BTreeMap::new();
        for record in self.records() {
            let header = self.header_of(record.unit);
            groups.entry((&header.program, &header.kernel)).or_insert((header, vec![])).1.push(record);
        }
        groups.into_values().collect()
    }

    pub fn place_of(&self, unit: usize) -> String {
        self.place(self.entries[unit])
    }

    fn place(&self, entry: Entry) -> String {
        format!("{} line {}", self.sections[entry.section as usize].path.display(), entry.line)
    }
}
