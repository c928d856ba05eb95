//! The number of a kind of block.

/// A kind of block, by its number in a world's `Registry`, or the id in a host's own array.
///
/// A registry's numbers depend on the order of registration. To store a block, store its name.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    bytemuck::Pod,
    bytemuck::Zeroable,
)]
#[repr(transparent)]
pub struct BlockId(pub u16);

impl BlockId {
    /// Empty space. It is block 0 of every registry.
    pub const AIR: Self = Self(0);
}
