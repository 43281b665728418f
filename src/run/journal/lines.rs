//! A journal's bytes as lines, whatever editor saved it last.

use std::io::Read;

/// Makes CR and CRLF end a line as LF does. Every byte keeps its place, so the LF of a CRLF becomes a space.
pub struct LineFeeds<R> {
    inner: R,
    follows_return: bool,
}

impl<R> LineFeeds<R> {
    pub fn new(inner: R) -> Self {
        Self { inner, follows_return: false }
    }
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let len = self.inner.read(buffer)?;
        if self.follows_return || buffer[..len].contains(&b'\r') {
            for byte in &mut buffer[..len] {
                let follows_return = std::mem::replace(&mut self.follows_return, *byte == b'\r');
                match *byte {
                    b'\r' => *byte = b'\n',
                    b'\n' if follows_return => *byte = b' ',
                    _ => {}
                }
            }
        }
        Ok(len)
    }
}
