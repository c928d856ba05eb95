//! Flying over the default landscape: what `update` costs, whether the ground stays whole, and
//! whether memory stays flat. Nothing is drawn; the batches go to a map of what would be.

use std::{
    f64::consts::PI,
    time::{Duration, Instant},
};

use cuesta_mesher::{Batch, MeshId};
use cuesta_terrain::Terrain;
use cuesta_world::{TilePos, World};
use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::Settings;
use crate::{hills, percentile};

const FRAMES: u32 = 1020;
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// Blocks a second.
const SPEED: f64 = 200.0;

/// What is on screen, known only from the batches.
#[derive(Default)]
struct Ground {
    meshes: FxHashSet<MeshId>,
    /// The tiles that have a mesh, with how many.
    tiles: FxHashMap<TilePos, usize>,
}

impl Ground {
    fn count(&mut self, id: MeshId, added: bool) -> Option<TilePos> {
        let tile = match id {
            MeshId::Chunk(pos) => pos.column().into(),
            MeshId::Tile(tile) => tile,
            _ => return None,
        };
        let count = self.tiles.entry(tile).or_default();
        *count = if added { *count + 1 } else { *count - 1 };
        if *count == 0 {
            self.tiles.remove(&tile);
        }
        Some(tile)
    }

    /// Applies a frame's batches. Returns whether any ground is now drawn twice, or was drawn, is
    /// within `distance` of the eye, and is now bare.
    fn apply(&mut self, batches: Vec<Batch>, eye: DVec2, distance: f64) -> bool {
        let mut touched = Vec::new();
        for batch in batches {
            for &id in batch.remove.iter().chain(batch.insert.iter().map(|(id, _)| id)) {
                if self.meshes.remove(&id) {
                    touched.extend(self.count(id, false));
                }
            }
            for (id, _) in batch.insert {
                self.meshes.insert(id);
                touched.extend(self.count(id, true));
            }
        }
        if touched.is_empty() {
            return false;
        }
        let inner: FxHashSet<TilePos> =
            self.tiles.keys().flat_map(|tile| tile.ancestors()).collect();
        let is_under_another =
            |tile: &TilePos| tile.ancestors().any(|above| self.tiles.contains_key(&above));
        self.tiles.keys().any(|tile| inner.contains(tile))
            || touched
                .iter()
                .any(|&tile| !is_under_another(&tile) && self.is_bare(tile, &inner, eye, distance))
    }

    fn is_bare(
        &self,
        tile: TilePos,
        inner: &FxHashSet<TilePos>,
        eye: DVec2,
        distance: f64,
    ) -> bool {
        let low = DVec2::from(tile.origin().map(|c| c as f64));
        let in_range = eye.distance(eye.clamp(low, low + tile.width() as f64)) < distance;
        in_range
            && !self.tiles.contains_key(&tile)
            && (!inner.contains(&tile)
                || tile.children().any(|child| self.is_bare(child, inner, eye, distance)))
    }
}

struct Flight {
    world: World,
    terrain: Terrain,
    ground: Ground,
    distance: f64,
    update_ms: Vec<f64>,
    frames_with_holes: u32,
    peak_bytes: usize,
}

impl Flight {
    fn frame(&mut self, eye: DVec3) -> anyhow::Result<()> {
        let start = Instant::now();
        let batches = self.terrain.update(&mut self.world, &[eye])?;
        self.update_ms.push(start.elapsed().as_secs_f64() * 1e3);
        // Meshes are counted twice in the frame in which they are on both the CPU and the GPU.
        let fresh: usize =
            batches.iter().flat_map(|batch| &batch.insert).map(|(_, shape)| shape.bytes()).sum();
        self.frames_with_holes += u32::from(self.ground.apply(batches, eye.xz(), self.distance));
        self.peak_bytes = self.peak_bytes.max(self.terrain.stats().bytes + fresh);
        Ok(())
    }

    fn settle(&mut self, eye: DVec3) -> anyhow::Result<()> {
        self.frame(eye)?;
        while !self.terrain.is_settled() {
            self.terrain.wait();
            self.frame(eye)?;
        }
        Ok(())
    }
}

/// Runs the suite.
pub fn run(settings: &Settings) -> anyhow::Result<Value> {
    let (world, mut eye) = hills(settings.seed, settings.simd);
    let terrain = Terrain::new(&world, &settings.pool()?, settings.terrain)?;
    let ground = Ground::default();
    let distance = settings.distance;
    let mut flight = Flight {
        world,
        terrain,
        ground,
        distance,
        update_ms: Vec::new(),
        frames_with_holes: 0,
        peak_bytes: 0,
    };
    flight.settle(eye)?;
    flight.update_ms.clear();

    // At 60 frames a second: straight, a long curve, a turn back, a teleport, and on again.
    let start = Instant::now();
    let mut heading = 0.3;
    for frame in 0..FRAMES {
        match frame {
            200..400 => heading += PI / 400.0,
            500 => heading += PI,
            700 => eye += DVec3::new(9000.0, 0.0, -14_000.0),
            _ => {}
        }
        eye += DVec3::new(heading.cos(), 0.0, heading.sin()) * SPEED * FRAME.as_secs_f64();
        flight.frame(eye)?;
        std::thread::sleep((FRAME * (frame + 1)).saturating_sub(start.elapsed()));
    }
    let [p99, max] = [99.0, 100.0].map(|percent| percentile(&mut flight.update_ms, percent));

    // Then 100 km with no pause, loading in full at every tenth of the way.
    let mut settled_bytes = Vec::new();
    for step in 1..=2000 {
        eye.x += 50.0;
        if step % 200 == 0 {
            flight.settle(eye)?;
            settled_bytes.push(flight.terrain.stats().bytes);
        } else {
            flight.frame(eye)?;
        }
    }
    Ok(json!({
        "frames": FRAMES,
        "frames_with_holes": flight.frames_with_holes,
        "update_ms_p99": p99,
        "update_ms_max": max,
        "peak_bytes": flight.peak_bytes,
        "detail": flight.terrain.stats().detail,
        "bytes_every_10_km": settled_bytes,
    }))
}

#[cfg(test)]
mod tests {
    use cuesta_mesher::{MeshData, Mesher, Simd};

    use super::*;

    #[test]
    fn the_map_of_the_ground_notices_holes_and_overlaps() {
        let world = hills(1, Simd::detect()).0;
        let swap = |remove: &[TilePos], add: &[TilePos]| {
            let mut batch = Batch::default();
            batch.remove.extend(remove.iter().map(|&tile| MeshId::Tile(tile)));
            for &tile in add {
                let mesh =
                    Mesher::new().far_tile(tile, world.generator().unwrap().far().unwrap()).0;
                batch.set(MeshId::Tile(tile), MeshData::Far(mesh));
            }
            vec![batch]
        };
        let parent = [TilePos::new(2, 0, 0)];
        let children: Vec<_> = parent[0].children().collect();
        for (remove, add, distance, is_faulty) in [
            (&parent[..], &children[..], 900.0, false),
            (&parent, &children[..3], 900.0, true),
            (&parent, &children[..3], 150.0, false),
            (&[], &children[..1], 900.0, true),
        ] {
            let mut ground = Ground::default();
            assert!(!ground.apply(swap(&[], &parent), DVec2::ZERO, distance));
            assert_eq!(ground.apply(swap(remove, add), DVec2::ZERO, distance), is_faulty);
        }
    }
}
