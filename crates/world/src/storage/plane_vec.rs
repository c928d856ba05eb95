//! A chunk's planes, starting on a cache line.
//!
//! They are aligned within an ordinary allocation. Asking the allocator for the alignment fragments
//! glibc's heap: the hole that one such block leaves is too small for the next, so a process that
//! loads and drops chunks grows to many times the memory that it uses.

use std::ops::{Deref, DerefMut};

use super::planes::Plane;

const CACHE_LINE: usize = 64;
const PLANE_WORDS: usize = size_of::<Plane>() / 8;

#[derive(Debug)]
pub(crate) struct PlaneVec {
    /// Padding, and then the planes.
    words: Vec<u64>,
    padding: usize,
}

impl PlaneVec {
    /// A copy of some planes, followed by planes of zeros.
    pub(crate) fn new(planes: &[Plane], zeroed: usize) -> Self {
        let length = (planes.len() + zeroed) * PLANE_WORDS;
        let mut words = Vec::<u64>::with_capacity(length + CACHE_LINE / 8 - 1);
        let padding = words.as_ptr().addr().wrapping_neg() % CACHE_LINE / 8;
        words.resize(padding, 0);
        words.extend_from_slice(bytemuck::cast_slice(planes));
        words.resize(padding + length, 0);
        Self { words, padding }
    }
}

impl Clone for PlaneVec {
    fn clone(&self) -> Self {
        Self::new(self, 0)
    }
}

impl Deref for PlaneVec {
    type Target = [Plane];

    #[inline]
    fn deref(&self) -> &[Plane] {
        bytemuck::cast_slice(&self.words[self.padding..])
    }
}

impl DerefMut for PlaneVec {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Plane] {
        bytemuck::cast_slice_mut(&mut self.words[self.padding..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn planes_start_on_a_cache_line_and_keep_their_words() {
        let mut planes = PlaneVec::new(&[], 1);
        planes[0].0[5] = 7;
        let copies: Vec<_> = (0..16).map(|more| PlaneVec::new(&planes, more).clone()).collect();
        for (more, copy) in copies.iter().enumerate() {
            assert_eq!(copy.as_ptr().addr() % CACHE_LINE, 0);
            assert_eq!(copy.len(), 1 + more);
            assert_eq!((copy[0].0[5], copy.iter().flat_map(|plane| plane.0).sum::<u64>()), (7, 7));
        }
    }
}
