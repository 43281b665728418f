//! Solutions one by one: listing, finding, writing and checking them. A solution is each row's column.

mod check;
mod complete;
mod construct;
mod iterator;
mod layout;
mod lister;
mod parts;
mod read;
mod repeats;
mod search;

pub use check::{Flaw, check};
pub use complete::{complete, complete_on};
pub use construct::{MAX_CONSTRUCTED_SIZE, construct};
pub use iterator::Solutions;
pub use layout::Layout;
pub use lister::Lister;
pub use read::{Checked, check_distinct, check_text};
