//! Building, digging and opening as a player does, one block at a time.

use cuesta_world::{BlockId, BlockPos, EditError, Face, RayHit, Registry, World};
use glam::DVec3;

use super::Document;

impl Document {
    /// Builds a block against the face that a player's ray has hit, turned as they would expect. `eye` and
    /// `look` are that ray's origin and direction. Returns the number of blocks that changed.
    ///
    /// | Its state has | It |
    /// |---|---|
    /// | `axis` | Lies along the way that the face looks |
    /// | `facing` | Faces the wall that was hit, or else `up` if it can, or else away from the player |
    /// | `half=top` | Is at the top on a ceiling, or high on a wall |
    /// | `half=upper` | Is two blocks tall, like a door, and is built only if there is room for both |
    ///
    /// # Errors
    /// As [`World::set`].
    pub fn build_against(
        &mut self,
        hit: RayHit,
        eye: DVec3,
        look: DVec3,
        block: BlockId,
    ) -> Result<u64, EditError> {
        let Some(face) = hit.face else { return Ok(0) };
        let pos = hit.pos.offset(face.normal());
        let height_on_wall = eye.y + look.normalize().y * hit.distance - f64::from(hit.pos.y);
        let is_high = face == Face::NegY || (face.axis() != 1 && height_on_wall > 0.5);
        let registry = self.world.registry();
        let block = turned_to_fit(registry, block, face, look, is_high);

        let mut blocks = vec![(pos, block)];
        blocks.extend(
            registry.with_state(block, "half", "upper").map(|upper| (pos.offset([0, 1, 0]), upper)),
        );
        // A ray can pass through a fence or a door on its way, and that is no free place.
        if !blocks.iter().all(|&(pos, _)| is_free(&self.world, pos)) {
            return Ok(0);
        }
        set_all(&mut self.world, blocks)
    }

    /// Digs a block, and the other half of one that is two blocks tall. Returns the number that changed.
    ///
    /// # Errors
    /// As [`World::set`].
    pub fn dig(&mut self, pos: BlockPos) -> Result<u64, EditError> {
        let places = [pos].into_iter().chain(other_half(&self.world, pos));
        let holes = places.map(|pos| (pos, BlockId::AIR)).collect();
        set_all(&mut self.world, holes)
    }

    /// Opens a block whose state has `open=false`, or shuts one that is open, with its other half. Returns
    /// the number that changed, which is 0 for any other block.
    ///
    /// # Errors
    /// As [`World::set`].
    pub fn open_or_shut(&mut self, pos: BlockPos) -> Result<u64, EditError> {
        let registry = self.world.registry();
        let open = match self.world.get(pos).and_then(|block| registry.state(block, "open")) {
            Some("false") => "true",
            Some("true") => "false",
            _ => return Ok(0),
        };
        let swung = |pos| Some((pos, registry.with_state(self.world.get(pos)?, "open", open)?));
        let blocks =
            [pos].into_iter().chain(other_half(&self.world, pos)).filter_map(swung).collect();
        set_all(&mut self.world, blocks)
    }
}

fn turned_to_fit(
    registry: &Registry,
    block: BlockId,
    face: Face,
    look: DVec3,
    is_high: bool,
) -> BlockId {
    let is_tall = registry.with_state(block, "half", "upper").is_some();
    let is_on_wall = face.axis() != 1 && !is_tall;
    let ahead = if is_on_wall { face.opposite().normal().map(f64::from).into() } else { look };
    let facing = match (ahead.x.abs() > ahead.z.abs(), ahead.x > 0.0, ahead.z > 0.0) {
        (true, true, _) => "east",
        (true, false, _) => "west",
        (false, _, true) => "south",
        (false, _, false) => "north",
    };
    let wishes = [
        Some(("axis", ["x", "y", "z"][face.axis()])),
        Some(("facing", facing)),
        (face.axis() == 1).then_some(("facing", "up")),
        is_high.then_some(("half", "top")),
    ];
    let grant = |block, (key, value)| registry.with_state(block, key, value).unwrap_or(block);
    wishes.into_iter().flatten().fold(block, grant)
}

/// Whether a block may be built over: it is air, a liquid or a soft plant.
fn is_free(world: &World, pos: BlockPos) -> bool {
    use cuesta_world::BlockKind::{Air, Cross, Liquid};
    world.get(pos).is_none_or(|block| matches!(world.registry().kind(block), Air | Cross | Liquid))
}

fn other_half(world: &World, pos: BlockPos) -> Option<BlockPos> {
    let (block, registry) = (world.get(pos)?, world.registry());
    let (step, half) = match registry.state(block, "half")? {
        "lower" => (1, "upper"),
        "upper" => (-1, "lower"),
        _ => return None,
    };
    let other = pos.offset([0, step, 0]);
    (world.get(other)? == registry.with_state(block, "half", half)?).then_some(other)
}

/// As one step of the undo history.
fn set_all(world: &mut World, blocks: Vec<(BlockPos, BlockId)>) -> Result<u64, EditError> {
    world.transaction(|world| blocks.into_iter().map(|(pos, block)| world.set(pos, block)).sum())
}
