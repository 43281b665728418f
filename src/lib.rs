//! Exact N-Queens counts, on one core or a cluster.
//!
//! ```
//! use n_queens::{Board, Counter, Solutions};
//!
//! assert_eq!(n_queens::count(12)?, 14_200);
//!
//! let mut board = Board::new(11)?;
//! board.place(0, 5)?;
//! let mut counter = Counter::new().threads(2).on_progress(|progress| println!("{}", progress.fraction));
//! assert_eq!(counter.count(&board)?.total, 350);
//!
//! let first = Solutions::new(&Board::new(8)?).next();
//! assert_eq!(first, Some(vec![0, 4, 7, 5, 2, 6, 1, 3]));
//! # Ok::<(), n_queens::Error>(())
//! ```
//!
//! [`Counter`] counts, estimates and audits, [`Units`] lets a caller share out the work, and [`Journals`] merges the
//! shards of a count. [`Solutions`] and [`Lister`] list solutions, [`construct`] and [`complete`] find one, and
//! [`check`] verifies them. Nothing here uses or changes rayon's global pool, or writes a file unasked.
//!
//! | Feature | |
//! |---|---|
//! | `cli`, the default | Builds the `nqueens` command. A library user should turn it off. |
//! | `serde` | Results are `Serialize`, in the form that the command prints as JSON. |
//!
//! Without optimisation the vector code is over a hundred times slower, so put this in your `Cargo.toml`:
//!
//! ```toml
//! [profile.dev.package.n-queens]
//! opt-level = 3
//! debug-assertions = false
//! overflow-checks = false
//! ```

#[cfg(feature = "bench")]
#[doc(hidden)]
pub mod bench;
mod board;
mod cancel;
mod error;
mod method;
mod run;
#[cfg(feature = "serde")]
mod serial;
mod simd;
mod solutions;

pub use board::{Board, Square};
pub use cancel::Cancel;
pub use error::{Error, JournalError};
pub use method::Method;
pub use run::{
    Audit, AuditReport, Classes, Count, Counter, Difference, Estimate, Journals, Notice, Progress, Report,
    Shard, ShardState, Standing, Status, UnitCounter, Units, Work, available_cpus, published_total,
};
pub use simd::Kernel;
pub use solutions::{
    Checked, Flaw, Layout, Lister, MAX_CONSTRUCTED_SIZE, Solutions, check, check_distinct, check_text,
    complete, complete_on, construct,
};

/// The number of solutions on an empty n × n board, for n up to 32, with the default [`Counter`].
pub fn count(n: usize) -> Result<u128, Error> {
    let board = Board::new(n).map_err(|_| Error::TooLarge { n, max: Board::MAX_COUNTED_SIZE })?;
    Counter::new().count(&board).map(|count| count.total)
}
