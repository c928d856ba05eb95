//! Which tiles to show: a pure function of where the viewers are.

use cuesta_world::{
    BlockBox, TilePos,
    glam::{DVec2, DVec3, Vec3Swizzles},
};

use crate::{TerrainError, error::in_range};

/// Splits the ground into squares that grow with their distance from the nearest viewer.
///
/// A node splits while its centre is nearer than `detail` times its width, measured on the level.
/// Roots lie on a fixed lattice, so the world has no edge and a leaf stays where it is as viewers
/// move.
///
/// ```
/// use cuesta_terrain::Quadtree;
///
/// let leaves = Quadtree::new(500, 1.0, 32_000.0)?.leaves(&[[1234.0, 0.0, -56.0]]);
/// assert!(leaves.len() < 100); // fixed tiles would need 16,384
/// # Ok::<(), cuesta_terrain::TerrainError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quadtree {
    /// The width of level 0.
    unit: f64,
    pub(crate) detail: f64,
    distance: f64,
    pub(crate) finest: u8,
    pub(crate) coarsest: u8,
    /// Nodes that miss this are left out.
    pub(crate) bounds: BlockBox,
}

/// A square of ground that is not split further.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Leaf {
    /// Its lowest x and z, in blocks.
    pub origin: [i64; 2],
    /// The leaf size, doubled `level` times.
    pub width: i64,
    /// 0 for the smallest leaves.
    pub level: u8,
}

/// What a node is in the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Node {
    Leaf,
    Split,
}

/// A node stays as it was until a viewer is this much further than the distance that changed it.
const RELUCTANCE: f64 = 1.1;

impl Quadtree {
    /// The longest view distance, in blocks.
    pub const MAX_DISTANCE: f64 = 4_194_304.0;
    /// The range of the split factor.
    pub const DETAIL: std::ops::RangeInclusive<f64> = 0.5..=32.0;

    /// A tree with leaves at least `leaf` blocks wide, that reaches `distance` blocks.
    ///
    /// # Errors
    /// If the leaf size is under 64, or it, the detail or the distance is outside its range.
    pub fn new(leaf: u32, detail: f64, distance: f64) -> Result<Self, TerrainError> {
        in_range("the leaf size", leaf.into(), 64.0, Self::MAX_DISTANCE)?;
        in_range("the detail", detail, *Self::DETAIL.start(), *Self::DETAIL.end())?;
        in_range("the view distance", distance, 1.0, Self::MAX_DISTANCE)?;
        let unit = f64::from(leaf);
        let coarsest =
            (0..TilePos::MAX_LEVEL).find(|level| unit * f64::from(1 << level) >= distance);
        Ok(Self {
            unit,
            detail,
            distance,
            finest: 0,
            coarsest: coarsest.unwrap_or(TilePos::MAX_LEVEL),
            bounds: BlockBox::WORLD,
        })
    }

    /// The leaves, which cover everything within the distance of any viewer exactly once. A viewer
    /// that is not at a finite place is ignored.
    pub fn leaves(&self, viewers: &[impl Into<DVec3> + Copy]) -> Vec<Leaf> {
        let viewers: Vec<DVec2> = viewers.iter().map(|&viewer| viewer.into().xz()).collect();
        let mut leaves = Vec::new();
        self.walk(&viewers, &|_| None, &mut |tile, node| {
            let width = self.width(tile) as i64;
            let origin = tile.index().map(|index| i64::from(index) * width);
            leaves.extend((node == Node::Leaf).then_some(Leaf {
                origin,
                width,
                level: tile.level(),
            }));
        });
        leaves
    }

    fn width(&self, tile: TilePos) -> f64 {
        self.unit * f64::from(tile.spacing())
    }

    fn square(&self, tile: TilePos) -> (DVec2, DVec2) {
        let low = DVec2::from(tile.index().map(f64::from)) * self.width(tile);
        (low, low + self.width(tile))
    }

    /// From the nearest viewer to the nearest point of a tile.
    pub(crate) fn gap(&self, tile: TilePos, viewers: &[DVec2]) -> f64 {
        let (low, high) = self.square(tile);
        viewers
            .iter()
            .map(|&viewer| viewer.distance_squared(viewer.clamp(low, high)))
            .fold(f64::INFINITY, f64::min)
            .sqrt()
    }

    /// Visits every node in range, parents first. `before` says what a node was in the last walk,
    /// so that a viewer who hovers on a threshold does not make it flicker.
    pub(crate) fn walk(
        &self,
        viewers: &[DVec2],
        before: &dyn Fn(TilePos) -> Option<Node>,
        visit: &mut dyn FnMut(TilePos, Node),
    ) {
        let viewers: Vec<DVec2> =
            viewers.iter().copied().filter(|viewer| viewer.is_finite()).collect();
        let (width, reach) =
            (self.width(TilePos::new(self.coarsest, 0, 0)), self.distance * RELUCTANCE);
        let (low, high) = self.extent();
        let mut roots = Vec::new();
        for &viewer in &viewers {
            let [first, last] = [viewer - reach, viewer + reach]
                .map(|c| (c.clamp(low, high) / width).floor().as_ivec2());
            roots.extend(
                (first.y..=last.y).flat_map(|z| {
                    (first.x..=last.x).map(move |x| TilePos::new(self.coarsest, x, z))
                }),
            );
        }
        roots.sort_unstable();
        roots.dedup();
        roots.into_iter().for_each(|root| self.descend(root, &viewers, before, visit));
    }

    fn extent(&self) -> (DVec2, DVec2) {
        let (low, high) = (self.bounds.min(), self.bounds.max());
        (DVec2::new(low.x.into(), low.z.into()), DVec2::new(high.x.into(), high.z.into()) + 1.0)
    }

    fn descend(
        &self,
        tile: TilePos,
        viewers: &[DVec2],
        before: &dyn Fn(TilePos) -> Option<Node>,
        visit: &mut dyn FnMut(TilePos, Node),
    ) {
        // Whether a measure is under its limit; if it was last time, the limit is a little further.
        let within = |measure: f64, limit: f64, was: &dyn Fn(Option<Node>) -> bool| {
            measure < limit || measure < limit * RELUCTANCE && was(before(tile))
        };
        let ((low, high), (first, last)) = (self.square(tile), self.extent());
        if !(low.cmplt(last).all()
            && high.cmpgt(first).all()
            && within(self.gap(tile, viewers), self.distance, &|was| was.is_some()))
        {
            return;
        }
        let to_centre = viewers
            .iter()
            .map(|viewer| viewer.distance(low.midpoint(high)))
            .fold(f64::INFINITY, f64::min);
        if tile.level() > self.finest
            && within(to_centre, self.detail * self.width(tile), &|was| was == Some(Node::Split))
        {
            visit(tile, Node::Split);
            tile.children().for_each(|child| self.descend(child, viewers, before, visit));
        } else {
            visit(tile, Node::Leaf);
        }
    }
}
