//! Buffers that begin on a cache line, so that no vector in them straddles two.

use crate::Error;
use crate::error::refill;
use bytemuck::{Pod, Zeroable};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

/// One cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [u8; 64]);

#[derive(Default)]
pub struct Aligned<T> {
    blocks: Vec<Block>,
    item: PhantomData<T>,
}

impl<T: Pod> Aligned<T> {
    /// Becomes at least `len` zeros.
    pub fn reset(&mut self, len: usize) -> Result<(), Error> {
        let blocks = (len * size_of::<T>()).div_ceil(size_of::<Block>());
        if blocks > self.blocks.capacity() {
            // Growing in place would copy.
            self.blocks = vec![];
        }
        refill(&mut self.blocks, blocks, Block::zeroed())
    }
}

impl<T: Pod> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.blocks)
    }
}

impl<T: Pod> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.blocks)
    }
}
