//! How each of a host's ids hides its neighbours.

use std::{fmt, sync::Arc};

use crate::{Layer, simd::ByteSet};

/// How a kind of voxel hides its neighbours, and which [`Layer`] its own faces go in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Opacity {
    /// It has no faces and hides nothing: air, or a shape that the host draws itself.
    Empty,
    /// It hides every face that it touches, and casts ambient occlusion.
    Opaque,
    /// It has holes, like leaves, and hides only the faces of its own id.
    Cutout,
    /// It is blended, like water or glass, and hides only the faces of its own id.
    Translucent,
}

impl Opacity {
    pub(crate) fn layer(self) -> Option<Layer> {
        match self {
            Self::Empty => None,
            Self::Opaque => Some(Layer::Opaque),
            Self::Cutout => Some(Layer::Cutout),
            Self::Translucent => Some(Layer::Translucent),
        }
    }
}

/// Ids from this one on are too large for a [`ByteSet`], where it stands for them all.
const FIRST_LARGE_ID: u8 = 255;

/// The [`Opacity`] of every id. Make it once. Clones share their memory, so each job can have one.
///
/// Meshing is fastest if only id 0 is not opaque. Otherwise, with AVX2 or AVX-512, it helps to keep
/// the ids that are not opaque below 255.
#[derive(Clone, PartialEq, Eq)]
pub struct OpacityTable(Arc<Table>);

#[derive(Clone, PartialEq, Eq)]
struct Table {
    /// For each id, its place in [`BY_CODE`].
    codes: Box<[u8; 1 << 16]>,
    shortcuts: Shortcuts,
}

/// The table in a form that SIMD can search. The sets take large ids to be opaque.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Shortcuts {
    pub(super) opaque: ByteSet,
    pub(super) filled: ByteSet,
    /// How many large ids the sets are wrong about.
    pub(super) large_not_opaque: u32,
}

/// The code of an opacity that has faces is its [`Layer`].
pub(super) const BY_CODE: [Opacity; 4] =
    [Opacity::Opaque, Opacity::Cutout, Opacity::Translucent, Opacity::Empty];

pub(super) const EMPTY_CODE: u8 = 3;

impl OpacityTable {
    /// Id 0 is empty, and every other is opaque.
    pub fn new() -> Self {
        let shortcuts =
            Shortcuts { opaque: ByteSet::FULL, filled: ByteSet::FULL, large_not_opaque: 0 };
        Self(Arc::new(Table { codes: bytemuck::zeroed_box(), shortcuts })).with(0, Opacity::Empty)
    }

    /// Changes the opacity of one id.
    #[must_use]
    pub fn with(mut self, id: u16, opacity: Opacity) -> Self {
        let was_opaque = self.get(id) == Opacity::Opaque;
        let is_opaque = opacity == Opacity::Opaque;
        let Table { codes, shortcuts } = Arc::make_mut(&mut self.0);
        codes[usize::from(id)] = opacity.layer().map_or(EMPTY_CODE, |layer| layer as u8);
        if id < FIRST_LARGE_ID.into() {
            shortcuts.opaque.set(id as u8, is_opaque);
            shortcuts.filled.set(id as u8, opacity != Opacity::Empty);
        } else {
            shortcuts.large_not_opaque += u32::from(!is_opaque);
            shortcuts.large_not_opaque -= u32::from(!was_opaque);
        }
        self
    }

    /// The opacity of an id.
    #[inline]
    pub fn get(&self, id: u16) -> Opacity {
        BY_CODE[usize::from(self.0.codes[usize::from(id)] & 3)]
    }

    /// For each id that has faces, the number of its [`Layer`].
    #[inline]
    pub(super) fn codes(&self) -> &[u8; 1 << 16] {
        &self.0.codes
    }

    pub(super) fn shortcuts(&self) -> &Shortcuts {
        &self.0.shortcuts
    }
}

impl Default for OpacityTable {
    fn default() -> Self {
        Self::new()
    }
}

/// The opacities of ids 0, 1, 2 and so on. The rest are as in [`OpacityTable::new`], and any after
/// the 65,536th are not read.
impl FromIterator<Opacity> for OpacityTable {
    fn from_iter<I: IntoIterator<Item = Opacity>>(opacities: I) -> Self {
        (0..=u16::MAX)
            .zip(opacities)
            .fold(Self::new(), |table, (id, opacity)| table.with(id, opacity))
    }
}

impl fmt::Debug for OpacityTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = (0..=u16::MAX).map(|id| (id, self.get(id)));
        f.debug_map().entries(all.filter(|&(_, opacity)| opacity != Opacity::Opaque)).finish()
    }
}
