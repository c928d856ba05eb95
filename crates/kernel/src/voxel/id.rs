//! The types that a host's array of ids can have.

use crate::BlockId;

/// A number that names a kind of voxel: `u8`, `u16` or [`BlockId`]. Arrays of these are read in place.
pub trait VoxelId: Copy + sealed::Sealed {}

impl VoxelId for u8 {}
impl VoxelId for u16 {}
impl VoxelId for BlockId {}

/// An array of ids, of either width.
#[derive(Clone, Copy, Debug)]
pub enum Ids<'a> {
    /// One byte each.
    Narrow(&'a [u8]),
    /// Two bytes each.
    Wide(&'a [u16]),
}

impl<'a> Ids<'a> {
    /// The same memory, without the generic type.
    #[inline]
    pub fn of<T: VoxelId>(voxels: &'a [T]) -> Self {
        T::ids(voxels)
    }
}

mod sealed {
    use super::{BlockId, Ids};

    pub trait Sealed: bytemuck::Pod {
        #[inline]
        fn ids(voxels: &[Self]) -> Ids<'_> {
            match size_of::<Self>() {
                1 => Ids::Narrow(bytemuck::cast_slice(voxels)),
                _ => Ids::Wide(bytemuck::cast_slice(voxels)),
            }
        }
    }

    impl Sealed for u8 {}
    impl Sealed for u16 {}
    impl Sealed for BlockId {}
}
