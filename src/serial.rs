//! How results are serialised, which is how the command prints them as JSON.

use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

/// Counts are strings, because many JSON readers round beyond 2^53.
pub fn text<S: Serializer>(value: &impl std::fmt::Display, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(value)
}

pub fn seconds<S: Serializer>(time: &Duration, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_f64(time.as_micros() as f64 / 1e6)
}

pub fn hours<S: Serializer>(seconds: &f64, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_f64(seconds / 3600.0)
}

/// A name that is not Unicode must not cost a result.
pub fn path<S: Serializer>(path: &Option<PathBuf>, out: S) -> Result<S::Ok, S::Error> {
    path.as_ref().map(|path| path.to_string_lossy()).serialize(out)
}

pub fn layers<S: Serializer>(layers: &BTreeMap<usize, u128>, out: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Layer {
        layer: usize,
        subtotal: String,
    }
    out.collect_seq(layers.iter().map(|(&layer, subtotal)| Layer { layer, subtotal: subtotal.to_string() }))
}

macro_rules! by_name {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                text(self, out)
            }
        }
    )*};
}

by_name!(crate::Method, crate::Kernel, crate::Standing, crate::Shard, crate::Board);

impl Serialize for crate::Square {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        [self.row, self.column].serialize(out)
    }
}

/// Its `count` is that of the classes, and `total` that of all solutions.
impl Serialize for crate::Classes {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Flat {
            #[serde(flatten)]
            classes: crate::Count,
            total: String,
            half_turn: String,
            quarter_turn: String,
        }
        let flat = Flat {
            classes: crate::Count { total: self.classes, ..self.count.clone() },
            total: self.count.total.to_string(),
            half_turn: self.half_turn.to_string(),
            quarter_turn: self.quarter_turn.to_string(),
        };
        flat.serialize(out)
    }
}

/// It is flat, so that it fits a row of CSV.
impl Serialize for crate::Status {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        use crate::ShardState::{Begun, Finished, Missing};
        use serde::ser::SerializeStruct;
        let mut fields = out.serialize_struct("Status", 17)?;
        fields.serialize_field("n", &self.n)?;
        fields.serialize_field("method", &self.method)?;
        fields.serialize_field("units", &self.units)?;
        fields.serialize_field("missing_units", &self.missing_units)?;
        fields.serialize_field("disputed_units", &self.disputed_units.len())?;
        fields.serialize_field("done", &self.done)?;
        fields.serialize_field("verified", &self.verified)?;
        fields.serialize_field("core_hours", &(self.core_seconds / 3600.0))?;
        fields.serialize_field("core_hours_left", &self.core_seconds_left.map(|seconds| seconds / 3600.0))?;
        fields.serialize_field("done_per_hour", &self.rate.map(|rate| 3600.0 * rate))?;
        let date = |time| humantime::format_rfc3339_seconds(time).to_string();
        fields.serialize_field("last_record", &self.last_record.map(date))?;
        fields.serialize_field("finish", &self.finish.map(date))?;
        fields.serialize_field("shards", &Some(self.shards.len()).filter(|&shards| shards > 0))?;
        fields.serialize_field("finished_shards", &self.list_shards(|state| state >= Finished))?;
        fields.serialize_field("begun_shards", &self.list_shards(|state| state == Begun))?;
        fields.serialize_field("missing_shards", &self.list_shards(|state| state == Missing))?;
        fields.serialize_field("unfinished_shards", &self.list_shards(|state| state < Finished))?;
        fields.end()
    }
}
