//! Running a method's units: counting, journals, shards, audits and estimates. It works on any method's list of units.

mod audit;
mod by_column;
mod by_unit;
mod classes;
mod count;
mod counter;
mod deadline;
mod estimate;
mod journal;
mod notice;
mod progress;
mod published;
mod recheck;
pub(crate) mod runner;
pub(crate) mod schedule;
mod series;
mod shard;
mod threads;

pub use audit::{Audit, AuditReport, Difference};
pub use by_unit::{UnitCounter, Units};
pub use classes::Classes;
pub use count::{Count, Work};
pub use counter::Counter;
pub use estimate::Estimate;
pub use journal::{Journals, Report, ShardState, Status};
pub use notice::Notice;
pub use progress::Progress;
pub use published::{Standing, published_total};
pub use shard::Shard;
pub use threads::available_cpus;
