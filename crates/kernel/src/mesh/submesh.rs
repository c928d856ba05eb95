//! A mesh as Cuesta's renderer stores it. `cuesta-mesher` makes these, and a mesh may carry its own.

/// What a [`Submesh`] is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Geometry {
    /// A chunk's opaque quads.
    Opaque,
    /// Its cut-out quads.
    Cutout,
    /// Its facets that are not blended.
    Facets,
    /// Its blended quads and facets.
    Translucent,
    /// A far tile's solid quads.
    Far,
    /// Its liquid ones.
    FarTranslucent,
    /// The vertices of height grids, which stay in their mesh.
    Smooth,
}

/// Quads that lie close together and are culled as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meshlet {
    /// A bit for each direction that any of them looks in.
    pub faces: u32,
    /// The lowest corner of their box: x and z in columns, y in blocks.
    pub low: [i32; 3],
    /// The highest.
    pub high: [i32; 3],
}

/// The geometry of one kind in a mesh, cut into meshlets.
///
/// ```text
/// quads      small ones │ large ones │ the coarse copy
///            └────── item_count ─────┘
/// ```
#[derive(Clone, Debug)]
pub struct Submesh {
    /// What it is made of.
    pub geometry: Geometry,
    /// Packed quads, facets or far quads.
    pub quads: Vec<u64>,
    /// For far quads that have light: that of each, and one more if their number is odd.
    pub far_lights: Vec<u16>,
    /// Its quads without the coarse copy, or its vertices.
    pub item_count: u32,
    /// The items from the start of one meshlet to the next. The coarse copy starts a new one.
    pub stride: u32,
    /// In the order of the items.
    pub meshlets: Vec<Meshlet>,
    /// How many of them, from the first, have only small quads.
    pub small_meshlets: u32,
    /// Whether its faces may reach beyond the boxes of its meshlets.
    pub overhangs: bool,
    /// If it is blended, where most of its level surface is.
    pub surface: Option<LevelSurface>,
}

/// Blended faces that look up, all at one height.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LevelSurface {
    /// In blocks over the base of the mesh.
    pub y: i32,
    /// In columns.
    pub area: u32,
}
