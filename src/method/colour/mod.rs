//! The multiplier, which fills one colour's tables and multiplies them with the other's. It knows no unit or
//! journal, and is free to change. docs/methods.md explains it and defines its words.
//!
//! `job` is what a method asks for, and the file `multiplier` is where to ask. By its `shape`, `tuning` picks one of two ways:
//! `lists`, or for small tables `sweep`. `scalar` is the check on both.

mod aligned;
mod cover;
mod job;
mod lattice;
mod lists;
mod multiplier;
mod placer;
mod planes;
mod quarter;
pub mod scalar;
mod shape;
pub mod spread;
mod sweep;
#[cfg(test)]
pub mod tests;
mod tuning;

pub use job::{Base, Crosswise, Job, Join, MOST_TERMS, Match, Matches, Pairing, Product, Stream, Term};
pub use lattice::Lattice;
pub use multiplier::{Multiplier, NewMultiplier};
pub use quarter::{Packed, Row};
pub use shape::{Extent, Shape};
pub use tuning::{Choose, Way, memory};
