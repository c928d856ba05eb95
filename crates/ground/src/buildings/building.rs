//! A building that stands, and how it is written to and read from its notes.

use cuesta_world::{BlockBox, BlockPos, Model, StoreError, World};

use super::{Blueprint, notes};
use crate::{Cell, Footprint, GroundError, Layout};

/// A building that stands on a [`Ground`](crate::Ground).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Building {
    /// Ids count from 1, and are never given twice.
    pub id: u64,
    /// Its blueprint's name.
    pub name: String,
    /// The cells that it covers.
    pub footprint: Footprint,
    /// Quarter turns from its blueprint, counter-clockwise from above: 0 to 3.
    pub turns: i32,
    /// The box round its blocks, without a foundation.
    pub bounds: BlockBox,
    model_key: u64,
}

/// A blueprint with a place and a direction.
#[derive(Clone, Copy)]
pub(super) struct Placement<'a> {
    pub(super) blueprint: &'a Blueprint,
    /// The cell of its low corner.
    pub(super) cell: Cell,
    pub(super) turns: i32,
}

impl Placement<'_> {
    pub(super) fn footprint(&self, layout: &Layout) -> Footprint {
        layout.footprint(self.blueprint.size(), self.cell, self.turns)
    }
}

/// Every block that was changed to build one building, earthworks included.
pub(super) struct BlockChanges {
    pub(super) before: Model,
    pub(super) after: Model,
}

impl Building {
    /// Writes the notes of a building that has just been built, with its floor at the height `base`.
    pub(super) fn write(
        world: &mut World,
        id: u64,
        placement: Placement,
        base: i32,
        changes: &BlockChanges,
    ) -> Result<(), StoreError> {
        let model_key = placement.blueprint.store_model(world)?;
        let before = changes.before.to_bytes(world.registry());
        world.set_note(&notes::site_before(id), Some(&before))?;
        let after = changes.after.to_bytes(world.registry());
        world.set_note(&notes::site_after(id), Some(&after))?;

        let Cell { x, z } = placement.cell;
        let turns = placement.turns & 3;
        let [width, height, depth] = placement.blueprint.size();
        let name = placement.blueprint.name();
        let line = format!("{x} {z} {turns} {base} {width} {height} {depth} {model_key} {name}");
        world.set_note(&notes::building(id), Some(line.as_bytes()))
    }

    /// The building of an id, if the world has one.
    pub(super) fn read(
        world: &World,
        layout: &Layout,
        id: u64,
    ) -> Result<Option<Self>, StoreError> {
        let Some(line) = world.note(&notes::building(id))? else { return Ok(None) };
        match Self::parse(&line, layout, id) {
            Some(building) => Ok(Some(building)),
            None => Err(StoreError::new("its note is malformed")),
        }
    }

    fn parse(line: &[u8], layout: &Layout, id: u64) -> Option<Self> {
        // The name comes last, and may have spaces in it.
        let mut words = str::from_utf8(line).ok()?.splitn(9, ' ');
        let mut number = || words.next()?.parse::<i32>().ok();
        let cell = Cell::new(number()?, number()?);
        let turns = number()? & 3;
        let base = number()?;
        let size = [number()?, number()?, number()?];
        let model_key = words.next()?.parse().ok()?;
        let name = words.next()?.to_owned();
        if size.iter().any(|side| !(1..=World::MAX_REGION as i32).contains(side)) {
            return None;
        }

        let [width, height, depth] = size;
        let turned_size = if turns & 1 == 0 { size } else { [depth, height, width] };
        let [x, z] = layout.corner(cell);
        let low = BlockPos::new(x, base, z);
        let bounds = BlockBox::new(low, low.offset(turned_size.map(|side| side - 1)));
        let footprint = layout.footprint(size.map(|side| side as u32), cell, turns);
        Some(Self { id, name, footprint, turns, bounds, model_key })
    }

    fn read_model(&self, world: &World, note: &str) -> Result<Model, GroundError> {
        notes::read_model(world, note).map_err(|cause| GroundError::reading(self.id, cause))
    }

    /// What it was made from.
    ///
    /// # Errors
    /// If the world's store has lost it, or fails for now.
    pub fn blueprint(&self, world: &World) -> Result<Blueprint, GroundError> {
        let model = self.read_model(world, &notes::model(self.model_key))?;
        Ok(Blueprint::new(&self.name, &model))
    }

    /// The blocks that it replaced, and what with.
    pub(super) fn changes(&self, world: &World) -> Result<BlockChanges, GroundError> {
        let before = self.read_model(world, &notes::site_before(self.id));
        let after = self.read_model(world, &notes::site_after(self.id));
        Ok(BlockChanges { before: before?, after: after? })
    }
}
