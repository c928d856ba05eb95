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
    leaf_size: f64,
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
const HYSTERESIS: f64 = 1.1;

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
        let leaf_size = f64::from(leaf);
        let coarsest =
            (0..TilePos::MAX_LEVEL).find(|level| leaf_size * f64::from(1 << level) >= distance);
        Ok(Self {
            leaf_size,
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
        self.walk(&viewers, &|_| None, &mut |_| None, &mut |tile, node| {
            if node == Node::Leaf {
                let width = self.width(tile) as i64;
                let origin = tile.index().map(|index| i64::from(index) * width);
                leaves.push(Leaf { origin, width, level: tile.level() });
            }
        });
        leaves
    }

    fn width(&self, tile: TilePos) -> f64 {
        self.leaf_size * f64::from(tile.spacing())
    }

    /// The ground that a tile covers.
    fn square(&self, tile: TilePos) -> Rect {
        let min = DVec2::from(tile.index().map(f64::from)) * self.width(tile);
        Rect { min, max: min + self.width(tile) }
    }

    /// The ground that the tree's bounds cover.
    fn extent(&self) -> Rect {
        let min = self.bounds.min();
        let max = self.bounds.max();
        Rect {
            min: DVec2::new(min.x.into(), min.z.into()),
            max: DVec2::new(max.x.into(), max.z.into()) + 1.0,
        }
    }

    /// The distance from the nearest viewer to the nearest point of a tile.
    pub(crate) fn gap(&self, tile: TilePos, viewers: &[DVec2]) -> f64 {
        let square = self.square(tile);
        viewers
            .iter()
            .map(|&viewer| viewer.distance_squared(square.clamp(viewer)))
            .fold(f64::INFINITY, f64::min)
            .sqrt()
    }

    /// Visits every node in range, parents first. `before` says what a node was in the last walk,
    /// so that a viewer who hovers on a threshold does not make it flicker. `seems` may give another distance to
    /// a node's centre than the level one.
    pub(crate) fn walk(
        &self,
        viewers: &[DVec2],
        before: &dyn Fn(TilePos) -> Option<Node>,
        seems: &mut dyn FnMut(TilePos) -> Option<f64>,
        visit: &mut dyn FnMut(TilePos, Node),
    ) {
        let viewers: Vec<DVec2> =
            viewers.iter().copied().filter(|viewer| viewer.is_finite()).collect();
        for root in self.roots(&viewers) {
            self.descend(root, &viewers, before, seems, visit);
        }
    }

    /// The coarsest tiles that may be in range of a viewer, in order.
    fn roots(&self, viewers: &[DVec2]) -> Vec<TilePos> {
        let width = self.width(TilePos::new(self.coarsest, 0, 0));
        let reach = self.distance * HYSTERESIS;
        let extent = self.extent();
        let root_at = |point: DVec2| (extent.clamp(point) / width).floor().as_ivec2();
        let mut roots = Vec::new();
        for &viewer in viewers {
            let first = root_at(viewer - reach);
            let last = root_at(viewer + reach);
            for z in first.y..=last.y {
                roots.extend((first.x..=last.x).map(|x| TilePos::new(self.coarsest, x, z)));
            }
        }
        roots.sort_unstable();
        roots.dedup();
        roots
    }

    fn descend(
        &self,
        tile: TilePos,
        viewers: &[DVec2],
        before: &dyn Fn(TilePos) -> Option<Node>,
        seems: &mut dyn FnMut(TilePos) -> Option<f64>,
        visit: &mut dyn FnMut(TilePos, Node),
    ) {
        let square = self.square(tile);
        let was_in_range = || before(tile).is_some();
        if !square.overlaps(self.extent())
            || !is_within(self.gap(tile, viewers), self.distance, was_in_range)
        {
            return;
        }

        let centre = square.min.midpoint(square.max);
        let to_centre =
            || viewers.iter().map(|viewer| viewer.distance(centre)).fold(f64::INFINITY, f64::min);
        let split_distance = self.detail * self.width(tile);
        let was_split = || before(tile) == Some(Node::Split);
        if tile.level() > self.finest
            && is_within(seems(tile).unwrap_or_else(to_centre), split_distance, was_split)
        {
            visit(tile, Node::Split);
            for child in tile.children() {
                self.descend(child, viewers, before, seems, visit);
            }
        } else {
            visit(tile, Node::Leaf);
        }
    }
}

/// Whether a distance is under its limit. If it was last time, the limit is a little further.
fn is_within(distance: f64, limit: f64, was_within: impl FnOnce() -> bool) -> bool {
    distance < limit || (distance < limit * HYSTERESIS && was_within())
}

/// A rectangle of ground, in blocks along x and z.
#[derive(Clone, Copy)]
struct Rect {
    min: DVec2,
    max: DVec2,
}

impl Rect {
    fn clamp(self, point: DVec2) -> DVec2 {
        point.clamp(self.min, self.max)
    }

    fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && self.max.cmpgt(other.min).all()
    }
}
