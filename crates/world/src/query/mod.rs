//! Questions about the blocks: rays, moving boxes, and a walker.

pub(crate) mod colliders;
pub(crate) mod collision;
pub(crate) mod ray;
pub(crate) mod route;
pub(crate) mod walker;
