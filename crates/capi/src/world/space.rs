//! Positions as C has them.

use cuesta_engine::{
    glam::DVec3,
    world::{BlockBox, BlockPos},
};

/// A block: the cube from this point to one more along each axis.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CuestaPos {
    /// East.
    pub x: i32,
    /// Up.
    pub y: i32,
    /// South.
    pub z: i32,
}

/// A box of blocks between two opposite corners, both included.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct CuestaBox {
    /// One corner.
    pub from: CuestaPos,
    /// The other.
    pub to: CuestaPos,
}

/// A point or a direction, in blocks.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct CuestaVec3 {
    /// East.
    pub x: f64,
    /// Up.
    pub y: f64,
    /// South.
    pub z: f64,
}

impl From<CuestaPos> for BlockPos {
    fn from(CuestaPos { x, y, z }: CuestaPos) -> Self {
        Self { x, y, z }
    }
}

impl From<[i32; 3]> for CuestaPos {
    fn from([x, y, z]: [i32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<CuestaBox> for BlockBox {
    fn from(CuestaBox { from, to }: CuestaBox) -> Self {
        Self::new(from, to)
    }
}

impl From<CuestaVec3> for DVec3 {
    fn from(CuestaVec3 { x, y, z }: CuestaVec3) -> Self {
        Self { x, y, z }
    }
}
