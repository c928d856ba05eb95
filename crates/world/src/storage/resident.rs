//! A loaded column, together with what was generated there.

use crate::Column;

/// A loaded column. Its two halves share every chunk that has not been edited, so a write needs no
/// bookkeeping: what has changed can be seen later, by comparing them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Resident {
    pub(crate) blocks: Column,
    pub(crate) generated: Column,
}

impl Resident {
    pub(crate) fn new(generated: Column) -> Self {
        Self { blocks: generated.clone(), generated }
    }

    /// The heights of the chunks that may differ from the generated ones, from the bottom up.
    pub(crate) fn edited_heights(&self) -> impl Iterator<Item = i32> {
        self.blocks.heights_that_may_differ(&self.generated)
    }

    /// The memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        let replaced = self.edited_heights().map(|y| self.generated.chunk(y).bytes());
        self.blocks.bytes() + replaced.sum::<usize>()
    }
}
