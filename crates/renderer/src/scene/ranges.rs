//! Hands out ranges of a buffer that can grow. It knows nothing of Vulkan.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

/// A best-fit allocator whose freed neighbours join up again.
#[derive(Debug)]
pub(crate) struct Ranges {
    capacity: u32,
    /// The free ranges as start → length, and the same as (length, start).
    by_start: BTreeMap<u32, u32>,
    by_length: BTreeSet<(u32, u32)>,
}

impl Ranges {
    pub(crate) fn new(capacity: u32) -> Self {
        let mut ranges =
            Self { capacity: 0, by_start: BTreeMap::new(), by_length: BTreeSet::new() };
        ranges.grow(capacity);
        ranges
    }

    pub(crate) fn capacity(&self) -> u32 {
        self.capacity
    }

    pub(crate) fn grow(&mut self, capacity: u32) {
        if capacity > self.capacity {
            self.free(self.capacity..capacity);
            self.capacity = capacity;
        }
    }

    /// The start of the smallest gap that is long enough. `length` must not be 0.
    pub(crate) fn allocate(&mut self, length: u32) -> Option<Range<u32>> {
        let &(gap, start) = self.by_length.range((length, 0)..).next()?;
        self.take(start, gap);
        if gap > length {
            self.give(start + length, gap - length);
        }
        Some(start..start + length)
    }

    pub(crate) fn free(&mut self, Range { mut start, mut end }: Range<u32>) {
        if let Some((&before, &length)) = self.by_start.range(..start).next_back()
            && before + length == start
        {
            self.take(before, length);
            start = before;
        }
        if let Some(&length) = self.by_start.get(&end) {
            self.take(end, length);
            end += length;
        }
        self.give(start, end - start);
    }

    pub(crate) fn is_unused(&self) -> bool {
        self.by_start.get(&0) == Some(&self.capacity)
    }

    fn take(&mut self, start: u32, length: u32) {
        self.by_start.remove(&start);
        self.by_length.remove(&(length, start));
    }

    fn give(&mut self, start: u32, length: u32) {
        self.by_start.insert(start, length);
        self.by_length.insert((length, start));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_never_overlap_and_are_refused_only_when_no_gap_fits() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut ranges, mut taken, mut live) = (Ranges::new(500), [false; 500], Vec::new());
        let cells = |range: &Range<u32>| range.start as usize..range.end as usize;
        for _ in 0..20_000 {
            if rng.u8(..100) < 55 || live.is_empty() {
                let length = rng.u32(1..60);
                let fits = taken.split(|&used| used).any(|gap| gap.len() >= length as usize);
                let range = ranges.allocate(length);
                assert_eq!(range.as_ref().map(Range::len), fits.then_some(length as usize));
                for range in range.into_iter().inspect(|range| live.push(range.clone())) {
                    assert!(!taken[cells(&range)].contains(&true));
                    taken[cells(&range)].fill(true);
                }
            } else {
                let range = live.swap_remove(rng.usize(..live.len()));
                taken[cells(&range)].fill(false);
                ranges.free(range);
            }
            assert_eq!(ranges.is_unused(), live.is_empty());
        }
        live.into_iter().for_each(|range| ranges.free(range));
        assert_eq!(ranges.allocate(500), Some(0..500));
    }
}
