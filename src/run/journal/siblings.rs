//! Reading the first headers of journals, to know them in a folder and to follow the method of shards that 0.1.0 began.

use super::format::Header;
use crate::Method;
use crate::board::Problem;
use std::cmp::Reverse;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The release whose `auto` picked `split` for every large board.
const BEFORE_THE_RING: &str = "0.1.0";

/// A journal beside `path` in which that release began to count this problem by the split.
///
/// Those with the most similar names are asked first, and one of the ring split ends the search.
pub fn begun_with_split(path: &Path, problem: &Problem) -> Option<PathBuf> {
    let entries = path.with_file_name(".").read_dir().ok()?.flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
    let own = path.file_name()?.as_encoded_bytes();
    names.sort_by_cached_key(|name| {
        (Reverse(name.as_encoded_bytes().iter().zip(own).take_while(|(a, b)| a == b).count()), name.clone())
    });
    for sibling in names.iter().map(|name| path.with_file_name(name)) {
        let Some(header) = first_header(&sibling).filter(|header| header.subject.problem == *problem) else {
            continue;
        };
        match header.subject.method {
            Method::Ring => return None,
            Method::Split if header.program == BEFORE_THE_RING => return Some(sibling),
            _ => {}
        }
    }
    None
}

pub fn first_header(path: &Path) -> Option<Header> {
    let mut start = vec![];
    // Opening a pipe would wait for a writer.
    path.is_file().then(|| File::open(path))?.ok()?.take(2048).read_to_end(&mut start).ok()?;
    let text = String::from_utf8_lossy(&start);
    Header::parse(text.split(['\r', '\n']).next()?.trim_start_matches('\u{feff}').trim().as_bytes()).ok()
}
