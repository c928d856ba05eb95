//! What GPU culling reads and writes.

/// A small group of quads that is culled as one. Word 0 is its header, and word 1 its bounds.
pub mod meshlet {
    fields! {
        /// A bit for each direction that any of its quads looks in.
        FACES = word 0, bits 0..6;
        /// Its submesh's slot in the table of submeshes.
        SUBMESH = word 0, bits 6..32;
        /// The lowest x of its box, in its tile's columns.
        LOW_X = word 1, bits 0..8;
        /// The lowest z.
        LOW_Z = word 1, bits 8..16;
        /// The highest x.
        HIGH_X = word 1, bits 16..24;
        /// The highest z.
        HIGH_Z = word 1, bits 24..32;
    }
    constants! {
        /// The most quads in a meshlet.
        QUADS = 64;
        /// A small quad is at most this many columns long, so that from afar it can be shaded by its corners.
        SMALL = 4;
        /// The same in a far tile, whose columns are smaller on screen than most blocks.
        SMALL_FAR = 5;
        /// A submesh's coarse copy is for cells of at least `1 << COARSE_LEVELS` columns.
        COARSE_LEVELS = 2;
    }
}

/// The tag of a submesh, which culling copies to the instance of each meshlet that it keeps.
pub mod instance {
    fields! {
        /// The level of its tile: a column is `1 << level` blocks wide.
        LEVEL = word 0, bits 0..7;
        /// Set in an instance of its coarse copy.
        IS_COARSE = word 0, bits 7..8;
        /// Set if it is blended.
        IS_TRANSLUCENT = word 0, bits 8..9;
        /// Set if its faces may reach a block beyond the boxes of its meshlets.
        OVERHANGS = word 0, bits 9..10;
        /// One more than where its [tints](crate::tint) start, in steps of their alignment; or 0.
        TINTS = word 0, bits 10..32;
    }
}

/// The indirect draws. Number `kind * PAGES + page` draws one kind of geometry from one page. Each has a
/// command for each variant of its shaders, at `variant * COUNT + number`.
pub mod draw {
    constants! {
        /// The most kinds of geometry.
        KINDS = 8;
        /// The most pages in an arena.
        PAGES = 16;
        /// The draws of one variant.
        COUNT = KINDS * PAGES;
        /// The variant that can draw anything.
        FULL = 0;
        /// The one without the code that most tiles and views do not need.
        PLAIN = 1;
        /// The one that lights quads of a few pixels at their corners.
        PER_VERTEX = 2;
        /// How many variants there are.
        VARIANTS = 3;
        /// Where the index buffer's quads end, and one strip of a height grid starts.
        STRIP_INDICES = 6 << 14;
        /// The words in a `VkDrawIndexedIndirectCommand`.
        COMMAND_WORDS = 5;
        /// The word of a command that is its `indexCount`.
        INDEX_COUNT = 0;
        /// Its `instanceCount`.
        INSTANCE_COUNT = 1;
        /// Its `firstIndex`.
        FIRST_INDEX = 2;
        /// Its `vertexOffset`.
        VERTEX_OFFSET = 3;
        /// Its `firstInstance`.
        FIRST_INSTANCE = 4;
    }
}

/// The culling dispatches, and the flags that choose their tests.
pub mod cull {
    constants! {
        /// The threads in a workgroup.
        GROUP_SIZE = 64;
        /// Leave out what is outside the view.
        FRUSTUM = 1;
        /// Leave out what looks away.
        FACING = 2;
        /// Leave out what is behind the Hi-Z.
        OCCLUSION = 4;
        /// Leave out what the last view found to be behind its Hi-Z.
        WAS_HIDDEN = 8;
        /// Leave out what is nearer or further than an orthographic camera sees.
        DEPTH_RANGE = 16;
    }
}

/// The flags of a prop that has yet to be culled.
pub mod prop {
    constants! {
        /// It is not there only for its shadow.
        IN_VIEW = 1;
        /// It counts as a prop drawn. One with solid and blended parts is two candidates, and counts once.
        COUNTED = 2;
    }
}

/// Culling's scratch buffer. Places and sizes are in words. `work.wgsl` has the rest of its layout.
pub mod work {
    use crate::draw;

    constants! {
        /// The counter of the quads that a view draws into shadow maps.
        QUADS_IN_SHADOWS = 0;
        /// That of those in its reflection.
        QUADS_REFLECTED = 1;
        /// That of its occluders.
        QUADS_OCCLUDING = 2;
        /// Where what belongs to one run of culling starts.
        RUN = 3;
        /// The counter of quads that pass the frustum test.
        QUADS_IN_FRUSTUM = RUN;
        /// That of those which also pass the facing test.
        QUADS_FACING = RUN + 1;
        /// That of those which pass every test.
        QUADS_DRAWN = RUN + 2;
        /// That of the props which do.
        PROPS_DRAWN = RUN + 3;
        /// The counter of submeshes that have a visible meshlet.
        LIST_LENGTH = RUN + 4;
        /// Where the counters end, and the draw commands start.
        COMMANDS = RUN + 5;
        /// Where the arrays with a word for each submesh start.
        ARRAYS = COMMANDS + draw::COMMAND_WORDS * draw::COUNT * draw::VARIANTS;
        /// How many of them there are.
        ARRAY_COUNT = 7;
    }
}

/// The hierarchical depth buffer. A cell holds the farthest occluder in 4², 16² or 64² pixels.
pub mod hi_z {
    constants! {
        /// How many sizes of cell there are.
        LEVELS = 3;
        /// The width in pixels of the finest cells.
        FINEST = 4;
        /// That of the coarsest.
        COARSEST = 64;
        /// The cells of all levels that one of the coarsest covers, itself included.
        CELLS_PER_COARSEST = 256 + 16 + 1;
        /// The width of a workgroup that builds it, in the finest cells.
        GROUP_SIDE = 8;
    }
}
