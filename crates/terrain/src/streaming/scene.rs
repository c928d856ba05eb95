//! The tiles that are shown, and the seams between them.

use std::collections::hash_map::Entry;

use cuesta_mesher::{Batch, MeshId, Rim};
use cuesta_world::{Face, TilePos};
use rustc_hash::FxHashMap;

use super::workers::BuiltTile;

#[derive(Debug)]
struct Shown {
    rim: Option<Rim>,
    /// Of the tile's own mesh and its rim, and of its seam.
    bytes: usize,
    seam_bytes: usize,
}

#[derive(Debug, Default)]
pub(super) struct Scene {
    /// Boxed, so that the table stays small enough to search quickly from a cold cache.
    shown: FxHashMap<TilePos, Box<Shown>>,
    /// For every node above a shown tile, how many are under it.
    above: FxHashMap<TilePos, u32>,
    bytes: usize,
    pub(super) added: u64,
}

impl Scene {
    pub(super) fn len(&self) -> usize {
        self.shown.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn contains(&self, tile: TilePos) -> bool {
        self.shown.contains_key(&tile)
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = TilePos> {
        self.shown.keys().copied()
    }

    /// The nodes of a level that are shown or have shown tiles in them.
    pub(super) fn occupied(&self, level: u8) -> impl Iterator<Item = TilePos> {
        self.shown
            .keys()
            .chain(self.above.keys())
            .copied()
            .filter(move |tile| tile.level() == level)
    }

    /// The shown tiles in a node, itself included.
    pub(super) fn within(&self, node: TilePos) -> Vec<TilePos> {
        let mut found = Vec::new();
        self.search(node, &|_| true, &mut found);
        found
    }

    fn search(&self, node: TilePos, follow: &dyn Fn(TilePos) -> bool, found: &mut Vec<TilePos>) {
        if self.contains(node) {
            found.push(node);
        } else if self.above.contains_key(&node) {
            node.children()
                .filter(|&child| follow(child))
                .for_each(|child| self.search(child, follow, found));
        }
    }

    /// The shown tiles that touch a side of a tile: a coarser one, an equal one, or finer ones.
    fn beside(&self, tile: TilePos, side: Face) -> Vec<TilePos> {
        let next = tile.beside(side);
        let mut found = Vec::new();
        let touches =
            |child: TilePos| (child.index()[side.axis() / 2] & 1 == 0) == side.is_positive();
        self.search(next, &touches, &mut found);
        if found.is_empty() {
            // Going up ends at the first node that holds something, whether or not that is itself.
            let holder = next
                .ancestors()
                .find(|&node| self.contains(node) || self.above.contains_key(&node));
            found.extend(holder.filter(|&node| self.contains(node)));
        }
        found
    }

    /// Adds a tile, and its mesh to a batch. It has no seam until it is sealed.
    pub(super) fn insert(&mut self, tile: TilePos, built: BuiltTile, batch: &mut Batch) {
        let bytes = built.bytes();
        if let Some(mesh) = built.mesh {
            batch.set(MeshId::Tile(tile), mesh);
        }
        self.shown.insert(tile, Box::new(Shown { rim: built.rim, bytes, seam_bytes: 0 }));
        tile.ancestors().for_each(|node| *self.above.entry(node).or_default() += 1);
        self.bytes += bytes;
        self.added += 1;
    }

    /// Returns whether it was shown.
    pub(super) fn remove(&mut self, tile: TilePos) -> bool {
        let Some(old) = self.shown.remove(&tile) else { return false };
        self.bytes -= old.bytes + old.seam_bytes;
        for node in tile.ancestors() {
            if let Entry::Occupied(mut count) = self.above.entry(node) {
                *count.get_mut() -= 1;
                if *count.get() == 0 {
                    count.remove();
                }
            }
        }
        true
    }

    /// Gives shown tiles new meshes.
    pub(super) fn refresh(&mut self, tiles: impl Iterator<Item = (TilePos, BuiltTile)>) -> Batch {
        let mut batch = Batch::default();
        let mut renewed = Vec::new();
        for (tile, built) in tiles {
            let Some(shown) = self.shown.get_mut(&tile) else { continue };
            self.bytes = self.bytes + built.bytes() - shown.bytes;
            shown.bytes = built.bytes();
            shown.rim = built.rim;
            if let Some(mesh) = built.mesh {
                batch.set(MeshId::Tile(tile), mesh);
            }
            renewed.push(tile);
        }
        self.seal_around(&renewed, &mut batch);
        batch
    }

    /// Makes the seams of some tiles, and those of their neighbours that change with them.
    pub(super) fn seal_around(&mut self, tiles: &[TilePos], batch: &mut Batch) {
        let mut touched = tiles.to_vec();
        for (&tile, side) in tiles.iter().flat_map(|tile| TilePos::SIDES.map(|side| (tile, side))) {
            // A neighbour of the same level needs a new seam only if it had one to lose.
            let changes =
                |other: &TilePos| other.level() != tile.level() || self.shown[other].seam_bytes > 0;
            touched.extend(self.beside(tile, side).into_iter().filter(changes));
        }
        touched.sort_unstable();
        touched.dedup();
        touched.into_iter().for_each(|tile| self.seal(tile, batch));
    }

    fn seal(&mut self, tile: TilePos, batch: &mut Batch) {
        let Some(rim) = &self.shown[&tile].rim else { return };
        let neighbors = TilePos::SIDES
            .into_iter()
            .flat_map(|side| self.beside(tile, side).into_iter().map(move |other| (side, other)));
        let seam = rim.seam(
            neighbors.filter_map(|(side, other)| Some((side, self.shown[&other].rim.as_ref()?))),
        );
        let Some(shown) = self.shown.get_mut(&tile) else { return };
        let old = std::mem::replace(&mut shown.seam_bytes, seam.bytes());
        self.bytes = self.bytes + seam.bytes() - old;
        if old + seam.bytes() > 0 {
            batch.set(MeshId::Seam(tile), seam);
        }
    }
}
