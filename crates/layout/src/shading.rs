//! What decides the colour of a pixel.

/// The flags of a view, and the size of its overlay.
pub mod view {
    constants! {
        /// Show the blocks' own colours, unlit.
        ALBEDO = 1;
        /// Lay a grid over the ground.
        OVERLAY = 2;
        /// The camera's rays are parallel.
        ORTHOGRAPHIC = 4;
        /// Show the edges of quads.
        WIREFRAME = 8;
        /// Tint each tile by its level.
        LEVELS = 16;
        /// The overlay's cells that can be marked are a square of this many a side.
        MARKED_SIDE = 256;
    }
}

/// The flags that say what a target's attachments expect.
pub mod output {
    constants! {
        /// The target is UNORM, so the shader must encode sRGB itself.
        ENCODE_SRGB = 1;
        /// Do not tone map.
        LINEAR_HDR = 2;
        /// Write normals from 0 to 1.
        UNSIGNED_NORMALS = 4;
    }
}

/// The flags of a kind of block.
pub mod block {
    constants! {
        /// It gives light.
        GLOWS = 1;
        /// It is water or the like.
        LIQUID = 2;
        /// It has tiles in the atlas.
        TEXTURED = 4;
        /// It belongs to a prop, so it gets none of the ground's mottling or overlay.
        IN_PROP = 8;
        /// It is leaves or the like, which the sun shines through.
        THIN = 16;
    }
}

/// The texture of one face of a kind of block.
pub mod block_face {
    fields! {
        /// Its first tile in the atlas.
        TILE = word 0, bits 0..13;
        /// Which of [`MIRROR_S`], [`MIRROR_T`] and [`TRANSPOSE`] may be applied at random.
        SYMMETRIES = word 0, bits 13..16;
        /// The tiles in its animation.
        FRAMES = word 0, bits 16..24;
        /// Frames in a second.
        RATE = word 0, bits 24..32;
    }
    constants! {
        /// Swap left and right.
        MIRROR_S = 1;
        /// Swap top and bottom.
        MIRROR_T = 2;
        /// Swap the two axes.
        TRANSPOSE = 4;
    }
}

/// A chunk's light. A light is a word with a byte each for sky, red, green and blue.
///
/// ```text
/// 512 words     for each brick of 8³ blocks: its one light, or where its corners start
/// 1 word        the chunk's water: none, deep or mapped
/// 4,096 bytes   if it is mapped, its depth at each x and z
/// …             9³ lights for each brick that varies
/// ```
pub mod light {
    constants! {
        /// Set in a corner that touches a clear block, and in a brick's word if that is a light.
        KNOWN = 1 << 31;
        /// The brightest byte: 15 levels, in eighths.
        FULL = 120;
        /// The light under the open sky, with no lamp.
        OPEN_SKY = KNOWN | FULL;
        /// The blocks along a brick.
        BRICK_SIDE = 8;
        /// The corners along a brick. x runs fastest, then y.
        CORNERS_PER_SIDE = BRICK_SIDE + 1;
        /// The bricks along a chunk, in the same order.
        BRICKS_PER_SIDE = 8;
        /// The bricks in a chunk.
        BRICKS = BRICKS_PER_SIDE.pow(3);
        /// Where the word about water is.
        WATER_AT = BRICKS;
        /// Where the map of depths starts, if there is one.
        DEPTHS_AT = WATER_AT + 1;
        /// The chunk has no surface of water.
        WATER_NONE = 0;
        /// All its water is deep.
        WATER_DEEP = 1;
        /// A map of depths follows.
        WATER_MAPPED = 2;
    }
}
