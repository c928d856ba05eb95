//! What kinds of block there are: their definitions, the registry, the atlas, and packs.

pub(crate) mod atlas;
pub(crate) mod block;
pub(crate) mod pack;
pub(crate) mod registry;
