//! Single solutions: listing, finding, writing and checking them. A solution is each row's column.

mod check;
mod complete;
mod construct;
mod iterator;
mod json;
mod layout;
mod lister;
mod read;
mod search;

pub use check::{Flaw, check};
pub use complete::complete;
pub use construct::{MAX_CONSTRUCTED_SIZE, construct};
pub use iterator::Solutions;
pub use layout::Layout;
pub use lister::Lister;
pub use read::check_text;
