//! A buffer for what is too large to stay in the cache until it is read.

use super::Simd;
use crate::Error;
use crate::error::grow;
use bytemuck::Pod;

/// Its items go straight to memory, where the CPU allows. That neither reads the old contents nor pushes anything
/// out of the cache. An item must be some whole, aligned vectors.
pub struct Streamed<T> {
    items: Vec<T>,
    len: usize,
    /// Whether some stores may still be on their way.
    is_unsettled: bool,
}

impl<T: Pod> Streamed<T> {
    #[inline(always)]
    pub fn append<S: Simd>(&mut self, simd: S, items: &[T]) -> Result<(), Error> {
        let end = self.len + items.len();
        if end > self.items.len() {
            self.settle();
            grow(&mut self.items, end, T::zeroed())?;
        }
        self.is_unsettled = true;
        let places: &mut [S::Vector] = bytemuck::cast_slice_mut(&mut self.items[self.len..end]);
        for (&vector, place) in bytemuck::cast_slice(items).iter().zip(places) {
            // SAFETY: it is not read, written again, moved or freed until it is settled.
            unsafe { simd.stream(vector, place) }
        }
        self.len = end;
        Ok(())
    }
}

impl<T> Streamed<T> {
    /// Makes the items readable. It waits for memory, so call it seldom.
    pub fn settle(&mut self) {
        if std::mem::take(&mut self.is_unsettled) {
            // SAFETY: every x86-64 has the instruction. No other CPU streams.
            #[cfg(target_arch = "x86_64")]
            unsafe {
                std::arch::x86_64::_mm_sfence()
            }
        }
    }

    pub fn clear(&mut self) {
        self.settle();
        self.len = 0;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn items(&self) -> &[T] {
        assert!(!self.is_unsettled);
        &self.items[..self.len]
    }
}

impl<T> Default for Streamed<T> {
    fn default() -> Self {
        Self { items: vec![], len: 0, is_unsettled: false }
    }
}

impl<T> Drop for Streamed<T> {
    fn drop(&mut self) {
        self.settle();
    }
}
