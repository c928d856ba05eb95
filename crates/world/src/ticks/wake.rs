//! From the blocks that have changed to those that are due: each, and the 26 round it, that has a rule.
//!
//! It works on rows of bits, so a sea or a desert beside a change costs no more than air does.

use rustc_hash::FxHashMap;

use super::{block_set::BlockSet, rules::Rules, schedule::Schedule};
use crate::{
    BlockBox, BlockId, Chunk, ChunkChange, ChunkPos, World,
    space::bits::bits,
    storage::{
        chunk::Stroke,
        selection::{LayerBits, Selection},
    },
};

pub(super) fn wake_around(
    changes: &[ChunkChange],
    world: &World,
    rules: &Rules,
    schedule: &mut Schedule,
) {
    let filled: FxHashMap<ChunkPos, BlockId> =
        changes.iter().filter_map(|change| Some((change.pos, change.filled_with()?))).collect();
    let mut reached = Reached::default();
    for change in changes {
        // The inside of a huge fill needs no look at its rows.
        if let Some(&block) = filled.get(&change.pos)
            && chunks_around(change.pos).all(|pos| filled.get(&pos) == Some(&block))
        {
            match rules.has(block) {
                true => schedule.wake(change.pos, BlockSet::all()),
                false => schedule.retain(change.pos, &Selection::new(&Chunk::EMPTY, |_| false)),
            }
            continue;
        }
        reached.spread_from(&change.strokes().unwrap_or_default());
        for (pos, layers) in chunks_around(change.pos).zip(&reached.chunks) {
            if layers.used == 0 || !BlockBox::WORLD.contains(pos.origin()) {
                continue;
            }
            let uniform = filled.get(&pos).map(|&block| Chunk::filled(block));
            let chunk = world.chunk(pos).or(uniform.as_ref());
            let with_rules = chunk.map(|chunk| Selection::new(chunk, |block| rules.has(block)));
            if let Some(with_rules) = with_rules.as_ref().filter(|_| pos == change.pos) {
                schedule.retain(pos, with_rules);
            }
            schedule.wake(pos, layers.among(with_rules.as_ref()));
        }
    }
}

/// A chunk and its neighbours: x runs fastest, then z, then y.
fn chunks_around(pos: ChunkPos) -> impl Iterator<Item = ChunkPos> {
    (0..27).map(move |i| pos.offset([i % 3 - 1, i / 9 - 1, i / 3 % 3 - 1]))
}

/// Bits for some layers of a chunk.
#[derive(Default)]
struct Layers {
    /// A bit for each y that has any.
    used: u64,
    /// Where each of those is in `layers`, by y.
    slots: Vec<u8>,
    layers: Vec<LayerBits>,
}

impl Layers {
    fn clear(&mut self) {
        self.used = 0;
        self.layers.clear();
    }

    #[inline]
    fn add(&mut self, y: usize, z: usize, mask: u64) {
        if self.used >> y & 1 == 0 {
            self.used |= 1 << y;
            self.slots.resize(64, 0);
            self.slots[y] = self.layers.len() as u8;
            self.layers.push([0; 64]);
        }
        self.layers[usize::from(self.slots[y])][z] |= mask;
    }

    /// Those that are in a selection. Of a chunk that is not loaded there is none, and all are kept.
    fn among(&self, selection: Option<&Selection>) -> BlockSet {
        let mut set = BlockSet::default();
        for y in bits(self.used).filter(|&y| selection.is_none_or(|it| it.may_be_in(y))) {
            let selected = selection.map_or([u64::MAX; 64], |it| it.layer(y));
            for (z, row) in self.layers[usize::from(self.slots[y])].iter().enumerate() {
                set.push_row(64 * y + z, row & selected[z]);
            }
        }
        set
    }
}

/// The blocks within one step of a chunk's changes, in the order of [`chunks_around`].
#[derive(Default)]
struct Reached {
    chunks: [Layers; 27],
}

impl Reached {
    fn spread_from(&mut self, strokes: &[Stroke]) {
        self.chunks.iter_mut().for_each(Layers::clear);
        for in_row in strokes.chunk_by(|a, b| a.row == b.row) {
            let mask = in_row.iter().fold(0, |mask, stroke| mask | stroke.mask);
            // The ends of a row reach into the chunks to its west and east.
            let along_x = [mask << 63, mask | mask << 1 | mask >> 1, mask >> 63];
            for (across, mask) in along_x.into_iter().enumerate().filter(|&(_, mask)| mask != 0) {
                self.add_round_row(in_row[0].row.into(), across, mask);
            }
        }
    }

    fn add_round_row(&mut self, row: usize, across: usize, mask: u64) {
        // These count from the lowest corner of all 27 chunks.
        let own_y = 64 + row / 64;
        let own_z = 64 + row % 64;
        for y in own_y - 1..own_y + 2 {
            for z in own_z - 1..own_z + 2 {
                self.chunks[9 * (y / 64) + 3 * (z / 64) + across].add(y % 64, z % 64, mask);
            }
        }
    }
}
