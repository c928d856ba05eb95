//! The kinds of geometry that are culled and drawn as meshlets, and all that differs between them.
//!
//! To add one, give it a variant and a row here, and have the mesher's `meshlets` make it.

use cuesta_layout::draw;
use cuesta_mesher::internal::Geometry;
use cuesta_shaders as shaders;

use super::ArenaId;
use crate::gpu::Fill;

/// In the order in which they are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Opaque,
    Far,
    Smooth,
    Cutout,
    FarTranslucent,
    Translucent,
}

/// A row of the table.
pub(crate) struct KindInfo {
    kind: Kind,
    pub(crate) shader: &'static [u8],
    /// With [`Fill::Blended`] it is translucent: drawn late, from far to near, and casting no shadow.
    pub(crate) fill: Fill,
    pub(crate) arena: ArenaId,
    /// Whether it is drawn into the Hi-Z. Leaves, say, hide nothing for certain.
    pub(crate) is_occluder: bool,
    /// Whether its shaders have every `Variant`, and not only the full one.
    pub(crate) has_variants: bool,
}

const KINDS: &[KindInfo] = &[
    KindInfo {
        kind: Kind::Opaque,
        shader: shaders::CHUNK_CUBES,
        fill: Fill::Opaque,
        arena: ArenaId::SolidQuads,
        is_occluder: true,
        has_variants: true,
    },
    KindInfo {
        kind: Kind::Far,
        shader: shaders::FAR,
        fill: Fill::Opaque,
        arena: ArenaId::FarQuads,
        is_occluder: true,
        has_variants: true,
    },
    KindInfo {
        kind: Kind::Smooth,
        shader: shaders::SMOOTH,
        fill: Fill::Cutout,
        arena: ArenaId::Vertices,
        is_occluder: true,
        has_variants: false,
    },
    KindInfo {
        kind: Kind::Cutout,
        shader: shaders::CHUNK,
        fill: Fill::Cutout,
        arena: ArenaId::SolidQuads,
        is_occluder: false,
        has_variants: true,
    },
    KindInfo {
        kind: Kind::FarTranslucent,
        shader: shaders::FAR,
        fill: Fill::Blended,
        arena: ArenaId::TranslucentQuads,
        is_occluder: false,
        has_variants: true,
    },
    KindInfo {
        kind: Kind::Translucent,
        shader: shaders::CHUNK_TRANSLUCENT,
        fill: Fill::Blended,
        arena: ArenaId::TranslucentQuads,
        is_occluder: false,
        has_variants: false,
    },
];

const _: () = {
    assert!(KINDS.len() <= draw::KINDS as usize, "culling has no room for its draw commands");
    let mut row = 0;
    while row < KINDS.len() {
        assert!(KINDS[row].kind as usize == row, "rows must be in the order of the variants");
        row += 1;
    }
};

impl Kind {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        KINDS.iter().map(|row| row.kind)
    }

    /// Facets are drawn as cut-outs, so that models add no draw call.
    pub(super) fn of(geometry: Geometry) -> Self {
        match geometry {
            Geometry::Opaque => Self::Opaque,
            Geometry::Cutout | Geometry::Facets => Self::Cutout,
            Geometry::Translucent => Self::Translucent,
            Geometry::Far => Self::Far,
            Geometry::FarTranslucent => Self::FarTranslucent,
            Geometry::Smooth => Self::Smooth,
        }
    }

    pub(crate) fn info(self) -> &'static KindInfo {
        &KINDS[self as usize]
    }

    pub(crate) fn is_translucent(self) -> bool {
        self.info().fill == Fill::Blended
    }

    /// The number of the indirect draw that draws this kind from one page of its arena.
    pub(crate) fn draw(self, page: usize) -> u32 {
        self as u32 * draw::PAGES + page as u32
    }
}

/// Some of the kinds, as the culling shader takes them: a bit for each.
#[derive(Clone, Copy)]
pub(crate) struct KindSet(u32);

impl KindSet {
    pub(crate) const NONE: Self = Self(0);

    pub(crate) fn matching(is_wanted: impl Fn(Kind) -> bool) -> Self {
        Self(Kind::all().filter(|&kind| is_wanted(kind)).map(|kind| 1 << kind as u32).sum())
    }

    pub(crate) fn all() -> Self {
        Self::matching(|_| true)
    }

    pub(crate) fn solid() -> Self {
        Self::matching(|kind| !kind.is_translucent())
    }

    pub(crate) fn translucent() -> Self {
        Self::matching(Kind::is_translucent)
    }

    pub(crate) fn occluders() -> Self {
        Self::matching(|kind| kind.info().is_occluder)
    }

    pub(crate) fn bits(self) -> u32 {
        self.0
    }

    pub(crate) fn contains(self, kind: Kind) -> bool {
        self.0 & 1 << kind as u32 != 0
    }

    /// In the order in which they are drawn.
    pub(crate) fn iter(self) -> impl Iterator<Item = Kind> {
        Kind::all().filter(move |&kind| self.contains(kind))
    }
}
