//! The packed quads that the mesher writes and vertex shaders read.

/// A rectangle of equal block faces in a chunk. u and v are the two axes in its plane.
///
/// ```text
/// word 0   ·· vvvvvv uuuuuu yyyyyy zzzzzz xxxxxx
/// word 1   ·· F LL fff 33221100 bbbbbbbbbbbbbbbb      is a facet, layer, face, occlusion, block
/// ```
pub mod quad {
    fields! {
        /// The x of its lowest block.
        X = word 0, bits 0..6;
        /// The z of that block.
        Z = word 0, bits 6..12;
        /// The y of that block.
        Y = word 0, bits 12..18;
        /// Its length along u in blocks, less one.
        EXTENT_U = word 0, bits 18..24;
        /// The same along v.
        EXTENT_V = word 0, bits 24..30;
        /// Its block's id.
        BLOCK = word 1, bits 0..16;
        /// Ambient occlusion: two bits for each corner, in the order `u + 2 * v`.
        OCCLUSION = word 1, bits 16..24;
        /// Its direction: −x, +x, −y, +y, −z or +z.
        FACE = word 1, bits 24..27;
        /// Opaque, cut-out or [`LAYER_TRANSLUCENT`].
        LAYER = word 1, bits 27..29;
        /// Set if the [`facet`](crate::facet) fields take the place of the extents.
        IS_FACET = word 1, bits 29..30;
    }
    constants! {
        /// The [`LAYER`] of a quad that is blended.
        LAYER_TRANSLUCENT = 2;
    }
}

/// A face of a block that is not a cube: a [`quad`] of one block, with these in place of its extents.
///
/// ```text
/// word 0   vu ooo mmmmmmmmm yyyyyy zzzzzz xxxxxx      halves, octant, model face
/// word 1   ff F LL fff 33221100 bbbbbbbbbbbbbbbb      form, and the rest as in a quad
/// ```
///
/// Its occlusion is that of the corners of the whole block, to be blended at its own.
pub mod facet {
    fields! {
        /// Its place among its block's faces. A liquid's has none.
        MODEL_FACE = word 0, bits 18..27;
        /// Of [`OCTANTS`]: the one that it starts in, as `x | y << 1 | z << 2`.
        OCTANT = word 0, bits 27..30;
        /// Of those: set if it is half a block long along u.
        IS_HALF_U = word 0, bits 30..31;
        /// The same along v.
        IS_HALF_V = word 0, bits 31..32;
        /// Of a [`LIQUID`]: the sixteenths from the top of the block down to the surface, in four bits
        /// for the north-west corner and four for the north-east.
        DROPS_NORTH = word 0, bits 18..26;
        /// The same for the south, in place of the occlusion.
        DROPS_SOUTH = word 1, bits 16..24;
        /// Of a liquid: set if it must give way to a face of the model that stands in it.
        IS_INSET = word 0, bits 26..27;
        /// [`MODEL`], [`OCTANTS`], [`CROSSED`] or [`LIQUID`].
        FORM = word 1, bits 30..32;
    }
    constants! {
        /// Only its block's faces say where its corners are. They may be up to a block outside its own.
        MODEL = 0;
        /// It is a rectangle on the octants of a slab or stairs.
        OCTANTS = 1;
        /// It is a plant's, and lies along a diagonal of the block.
        CROSSED = 2;
        /// It is a side of the block, up to a sloping surface.
        LIQUID = 3;
    }
}

/// A face of a far tile's column, or the tops of several in a row along x.
///
/// ```text
/// word 0   yyyyyyyyyyyyyyyyy fff zzzzzz xxxxxx
/// word 1   eeeeeeee dddddddd rrrrrggggggbbbbb       extent, detail, colour
/// ```
pub mod far_quad {
    fields! {
        /// The x of its first column in the tile.
        X = word 0, bits 0..6;
        /// The z of that column.
        Z = word 0, bits 6..12;
        /// Its direction, as for a [`quad`](crate::quad).
        FACE = word 0, bits 12..15;
        /// Its lower edge, in blocks over the base of its mesh.
        Y = word 0, bits 15..32;
        /// sRGB blue.
        BLUE = word 1, bits 0..5;
        /// sRGB green.
        GREEN = word 1, bits 5..11;
        /// sRGB red.
        RED = word 1, bits 11..16;
        /// Of a solid: the x of the ground's normal in sevenths, plus 8.
        SLOPE_X = word 1, bits 16..20;
        /// The same for z.
        SLOPE_Z = word 1, bits 20..24;
        /// Of a liquid, in place of [`SLOPE_X`]: its depth in blocks.
        DEPTH = word 1, bits 16..20;
        /// Of a liquid, in place of [`SLOPE_Z`]: its alpha in fifteenths.
        ALPHA = word 1, bits 20..24;
        /// A side's height in blocks, or a top's or bottom's length in columns, less one.
        EXTENT = word 1, bits 24..32;
        /// As much of that as a top or a bottom needs.
        RUN = word 1, bits 24..30;
        /// Of a liquid's top, in the rest: the quarters of a block that it is deeper than [`DEPTH`].
        DEPTH_QUARTERS = word 1, bits 30..32;
    }
    constants! {
        /// In a submesh, the [`FACE`] of several equal rows of deep liquid. [`DEPTH`] and [`DEPTH_QUARTERS`] then
        /// hold the low and the high bits of their number, less one.
        DEEP_ROWS = 6;
    }
}

/// The light on a [`far_quad`](crate::far_quad), in levels up to 15. All zeros is the open sky. Two of
/// these fill a word, in a list beside the quads of a tile that has any other light.
pub mod far_light {
    fields! {
        /// 15 less the sky's level.
        SHADE = word 0, bits 0..4;
        /// The red of lamps.
        RED = word 0, bits 4..8;
        /// Their green.
        GREEN = word 0, bits 8..12;
        /// Their blue.
        BLUE = word 0, bits 12..16;
    }
}
