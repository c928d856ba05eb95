//! How each of a host's ids hides its neighbours.

use std::{fmt, sync::Arc};

use crate::Layer;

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

/// The [`Opacity`] of every id. Make it once. Clones share their memory, so each job can have one.
#[derive(Clone, PartialEq, Eq)]
pub struct OpacityTable(Arc<Vec<Opacity>>);

impl OpacityTable {
    /// Id 0 is empty, and every other is opaque.
    pub fn new() -> Self {
        Self(Arc::new(vec![Opacity::Opaque; 1 << 16])).with(0, Opacity::Empty)
    }

    /// Changes the opacity of one id.
    #[must_use]
    pub fn with(mut self, id: u16, opacity: Opacity) -> Self {
        Arc::make_mut(&mut self.0)[usize::from(id)] = opacity;
        self
    }

    /// The opacity of an id.
    pub fn get(&self, id: u16) -> Opacity {
        self.0[usize::from(id)]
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
