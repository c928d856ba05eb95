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
        /// The camera is the mirror image of another, under the water.
        MIRRORED = 32;
        /// There is a picture from such a camera.
        HAS_REFLECTION = 64;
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

/// The flags of a face of a kind of block.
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
        /// It is a facet, and so is outlined along its own edges.
        FACET = 32;
        /// Its picture's alpha is ignored.
        OPAQUE = 64;
        /// It is lit as if it looked up.
        UNSHADED = 128;
    }
}

/// What is on one face of a kind of block.
pub mod paint {
    fields! {
        /// Its first tile in the atlas.
        TILE = word 0, bits 0..14;
        /// Which of [`MIRROR_S`], [`MIRROR_T`] and [`TRANSPOSE`] may be applied at random.
        SYMMETRIES = word 0, bits 14..17;
        /// The first tile of the picture that takes its tint by place.
        OVERLAY = word 0, bits 17..31;
        /// Whether there is one.
        HAS_OVERLAY = word 0, bits 31..32;
        /// Its [`block`](crate::block) flags.
        FLAGS = word 1, bits 0..16;
        /// One more than the number of its tint by place, or 0.
        PLACE_TINT = word 1, bits 16..18;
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

/// A tile's square in the atlas's image, each of whose layers is a grid of equal squares.
pub mod square {
    fields! {
        /// Its layer.
        LAYER = word 0, bits 0..11;
        /// Its column there.
        COLUMN = word 0, bits 11..18;
        /// Its row.
        ROW = word 0, bits 18..25;
        /// The layer has `1 << halvings` squares along a side.
        HALVINGS = word 0, bits 25..28;
    }
}

/// How a tile moves. Its further frames are the tiles after it.
pub mod animation {
    fields! {
        /// The tiles in it.
        FRAMES = word 0, bits 0..8;
        /// Frames in a second.
        RATE = word 0, bits 8..16;
    }
}

/// A chunk's tints by place: for each kind, a square of sRGB colours with x running fastest.
pub mod tint {
    constants! {
        /// How many kinds there are.
        KINDS = 3;
        /// The blocks between samples.
        STEP = 4;
        /// The samples along a side.
        SIDE = 64 / STEP + 1;
        /// On the GPU they start at a multiple of this many words.
        ALIGNMENT = 16;
        /// The colour of grass where none is given, with red in the lowest byte.
        USUAL_GRASS = 0x48_a8_70;
        /// That of foliage.
        USUAL_FOLIAGE = 0x38_98_58;
        /// That of water.
        USUAL_WATER = 0xd0_88_38;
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
        /// A depth is in this many steps to the block.
        DEPTH_STEPS = 16;
        /// The chunk has no surface of water.
        WATER_NONE = 0;
        /// All its water is deep.
        WATER_DEEP = 1;
        /// A map of depths follows.
        WATER_MAPPED = 2;
    }
}
