//! How far away each tile seems through a lens.
//!
//! That depends on how high its land is, which must be known before the tile is built. So the tiles of every
//! third level that are split are *probed* on the workers: a small survey gives the heights in each of 8×8
//! squares, for the three levels under it.

use cuesta_mesher::Priority;
use cuesta_world::{
    BlockBox, FarGenerator, Samples, Spans, TilePos, World,
    glam::{DVec2, DVec3, Vec3Swizzles},
    internal::edited_box,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Lens,
    workers::{Task, Workers},
};

/// How far a viewer may rise or fall, in blocks, before it is followed again.
const STALE_AFTER: f64 = 8.0;
/// The lowest and highest surface of a square in which nothing has been found.
const NOTHING: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];

/// The lowest and the highest surface in each square of a tile, row by row.
#[derive(Debug)]
pub(super) struct Probe(Box<[[f32; 2]; 64]>);

impl Probe {
    pub(super) fn empty() -> Self {
        Self(Box::new([NOTHING; 64]))
    }

    pub(super) fn new(far: &dyn FarGenerator, tile: TilePos) -> Self {
        let spacing = 2 * tile.spacing();
        let origin = tile.origin().map(|corner| corner + i64::from(spacing / 2));
        let mut spans = Spans::default();
        far.survey(Samples { origin, spacing, size: [32; 2] }, &mut spans);
        let mut probe = Self::empty();
        for (index, column) in spans.columns().take(32 * 32).enumerate() {
            let square = &mut probe.0[8 * (index / 128) + index % 32 / 4];
            *square = column.iter().fold(*square, |all, span| union(all, [span.top; 2]));
        }
        probe
    }

    /// Those under a tile that is so many levels finer.
    fn heights(&self, tile: TilePos, levels: u8) -> [f32; 2] {
        let side = 8 >> levels;
        let [x, z] = tile.index().map(|index| index as usize % (8 / side) * side);
        let squares = (z..z + side).flat_map(|row| &self.0[8 * row + x..][..side]);
        squares.copied().fold(NOTHING, union)
    }
}

fn union(a: [f32; 2], b: [f32; 2]) -> [f32; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

#[derive(Debug)]
pub(super) struct Sight {
    pub(super) lens: Lens,
    eyes: Vec<DVec3>,
    probes: FxHashMap<TilePos, Probe>,
    /// Those that the last walk asked for.
    needed: FxHashSet<TilePos>,
}

impl Sight {
    pub(super) fn new(lens: Lens) -> Self {
        Self { lens, eyes: Vec::new(), probes: FxHashMap::default(), needed: FxHashSet::default() }
    }

    /// Whether any viewer is at another height than at the last walk.
    pub(super) fn has_risen_or_fallen(&self, eyes: &[DVec3]) -> bool {
        self.eyes.iter().zip(eyes).any(|(old, new)| (old.y - new.y).abs() >= STALE_AFTER)
    }

    pub(super) fn begin_walk(&mut self, eyes: &[DVec3]) {
        self.probes.retain(|tile, _| self.needed.contains(tile));
        self.needed.clear();
        self.eyes = eyes.to_vec();
    }

    /// How far from the nearest viewer a tile's centre seems, or `None` until it has been probed.
    pub(super) fn distance(&mut self, world: &World, tile: TilePos) -> Option<f64> {
        let [lowest, highest] = self.heights(world, tile)?;
        let width = tile.width() as f64;
        let centre = DVec2::from(tile.origin().map(|corner| corner as f64)) + width / 2.0;
        let from = |(number, eye): (usize, &DVec3)| {
            let level = centre - eye.xz();
            // Whoever is under the surface needs chunks as much as whoever is on it.
            let distance = level.extend((eye.y - highest).max(0.0)).length();
            let heights = [lowest - eye.y, highest - eye.y];
            let is_seen = |_: &f64| {
                number == 0 && self.lens.may_see(level.extend(0.0).xzy(), 0.75 * width, heights)
            };
            distance / self.lens.zoom().filter(is_seen).unwrap_or(1.0)
        };
        let eyes =
            self.eyes.iter().enumerate().filter(|(_, eye)| eye.xz().is_finite() && !eye.y.is_nan());
        Some(eyes.map(from).fold(f64::INFINITY, f64::min))
    }

    /// The lowest and highest that a tile's surfaces may be.
    fn heights(&mut self, world: &World, tile: TilePos) -> Option<[f64; 2]> {
        let of_box = |blocks: BlockBox| [blocks.min().y as f32, blocks.max().y as f32];
        let mut heights = NOTHING;
        if let Some(probed) = probed_for(tile).filter(|_| has_far(world)) {
            self.needed.insert(probed);
            let [lowest, highest] =
                self.probes.get(&probed)?.heights(tile, probed.level() - tile.level());
            // There may be more between the samples.
            let margin = tile.width() as f32 / 4.0;
            heights = [lowest - margin, highest + margin];
        }
        if heights[0] > heights[1] {
            heights = of_box(world.bounds().unwrap_or(BlockBox::WORLD));
        }
        let is_under_edits = |edits: &BlockBox| {
            let [x, z] = tile.origin();
            let overlaps = |from: i64, low: i32, high: i32| {
                from <= high.into() && from + tile.width() > low.into()
            };
            overlaps(x, edits.min().x, edits.max().x) && overlaps(z, edits.min().z, edits.max().z)
        };
        let edits = edited_box(world).filter(is_under_edits);
        Some(union(heights, edits.map_or(NOTHING, of_box)).map(f64::from))
    }

    /// Whether the last walk lacked a probe that has still not come.
    pub(super) fn is_waiting(&self) -> bool {
        self.needed.iter().any(|tile| !self.probes.contains_key(tile))
    }

    pub(super) fn start_probes(&self, world: &World, workers: &mut Workers) {
        for &tile in self.needed.iter().filter(|tile| !self.probes.contains_key(tile)) {
            if workers.can_start(Task::Probe(tile)) {
                workers.probe(world, tile, Priority::at_distance(0.0));
            }
        }
    }

    pub(super) fn insert(&mut self, tile: TilePos, probe: Probe) {
        self.probes.insert(tile, probe);
    }
}

pub(super) fn has_far(world: &World) -> bool {
    world.generator().is_some_and(|generator| generator.far().is_some())
}

/// The tile whose probe has this one's heights.
fn probed_for(tile: TilePos) -> Option<TilePos> {
    tile.ancestors().find(|ancestor| ancestor.level().is_multiple_of(3))
}
