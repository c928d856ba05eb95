//! Placing, moving and removing buildings. Each is one transaction on the world.

use cuesta_world::{BlockBox, BlockId, BlockPos, EditError, Model, StoreError, World};

use super::{
    Blueprint, Building, Ground,
    block_data::{self, CarriedData},
    building::{BlockChanges, Placement},
    felling,
    land::{Land, is_as_built},
    notes,
    survey::Survey,
};
use crate::{Cell, GroundError, Refusal};

impl Ground {
    /// Builds a blueprint, turned counter-clockwise from above, so that the box round its blocks
    /// starts at the low corner of `cell`. It generates the ground that it needs, and levels it by
    /// the [rule](crate::SiteRule). Returns the building's id.
    ///
    /// # Errors
    /// If the site is [refused](Refusal), or the world refuses the edit.
    pub fn place(
        &mut self,
        world: &mut World,
        blueprint: &Blueprint,
        cell: Cell,
        turns: i32,
    ) -> Result<u64, GroundError> {
        self.follow(world);
        let id = self.next_id();
        let placement = Placement { blueprint, cell, turns };
        self.change(world, |ground, world| ground.build(world, id, placement))?;
        world.pin_note(notes::LAST_ID, Some(id.to_string().as_bytes()));
        Ok(id)
    }

    /// Takes a building down and builds it again from its blueprint, as one step. `turns` count
    /// from the blueprint, not from how it stood. Its blocks take their [data](World::block_data) along.
    ///
    /// # Errors
    /// If there is no such building, or as [`Ground::place`]. It then stays where it was.
    pub fn move_to(
        &mut self,
        world: &mut World,
        id: u64,
        cell: Cell,
        turns: i32,
    ) -> Result<(), GroundError> {
        self.change(world, |ground, world| {
            let old = ground.try_building(id)?;
            if old.footprint.min() == cell && old.turns == turns & 3 {
                return Ok(());
            }
            // A refusal is found first, so that it leaves nothing to be meshed or saved again.
            let blueprint = old.blueprint(world)?;
            let placement = Placement { blueprint: &blueprint, cell, turns };
            ground.load_site(world, placement)?;
            let undone = ground.changes_undone_by_move(world, placement, Some(id))?;
            ground
                .survey(&Land::without(world, undone.as_ref()), placement, Some(id))
                .accepted()?;

            let carried = CarriedData::take(world, old)?;
            demolish(world, old)?;
            let corner = ground.build(world, id, placement)?;
            Ok(carried.put(world, corner, turns)?)
        })
    }

    /// Takes a building down and gives back what was there, except where a block has been changed
    /// since. Blocks go and come back with their [data](World::block_data).
    ///
    /// # Errors
    /// If there is no such building, or the world refuses the edit.
    pub fn remove(&mut self, world: &mut World, id: u64) -> Result<(), GroundError> {
        self.change(world, |ground, world| {
            demolish(world, ground.try_building(id)?)?;
            for note in notes::owned_by(id) {
                world.set_note(&note, None)?;
            }
            Ok(())
        })
    }

    /// Frees a building's cells and leaves its blocks standing, as ordinary ones. It is the way to be
    /// rid of one that is [damaged](GroundError::Damaged); undoing does not bring back what was
    /// unreadable.
    ///
    /// # Errors
    /// If there is no such building, or the store fails for now.
    pub fn forget(&mut self, world: &mut World, id: u64) -> Result<(), GroundError> {
        self.change(world, |ground, world| {
            if ground.building(id).is_none() && !ground.is_damaged(id) {
                return Err(GroundError::NoBuilding(id));
            }
            let mut damaged = Vec::new();
            let site_data = match notes::blocks_with_site_data(world, id) {
                Err(error) if error.is_transient() => return Err(error.into()),
                listed => listed.unwrap_or_default(),
            };
            let site_data = site_data.into_iter().map(|pos| notes::site_data(id, pos));
            for note in notes::owned_by(id).into_iter().chain(site_data) {
                match world.set_note(&note, None) {
                    Ok(()) => {}
                    Err(error) if error.is_transient() => return Err(error.into()),
                    Err(_) => damaged.push(note),
                }
            }
            // These cannot be taken back, so they wait until nothing can fail.
            for note in &damaged {
                world.pin_note(note, None);
            }
            Ok(())
        })
    }

    /// Makes edits as one step of the undo history, and brings the index up to date.
    pub(super) fn change<T>(
        &mut self,
        world: &mut World,
        edits: impl FnOnce(&Self, &mut World) -> Result<T, GroundError>,
    ) -> Result<T, GroundError> {
        self.follow(world);
        let result = world.transaction(|world| edits(self, world));
        self.follow(world);
        if let Err(GroundError::Refused(Refusal::DamagedChunk(chunk))) = &result
            && let Some(damage) = world.damage_at(*chunk)
        {
            return Err(EditError::Damaged(damage.clone()).into());
        }
        result
    }

    fn load_site(&self, world: &mut World, placement: Placement) -> Result<(), StoreError> {
        match self.layout().blocks_under(&placement.footprint(self.layout())) {
            Some(area) => load_area(world, area),
            // The survey refuses it.
            None => Ok(()),
        }
    }

    /// Returns the low corner of the box round the building's blocks.
    fn build(
        &self,
        world: &mut World,
        id: u64,
        placement: Placement,
    ) -> Result<BlockPos, GroundError> {
        self.load_site(world, placement)?;
        let Survey { site, surfaces } =
            self.survey(&Land::new(world), placement, Some(id)).accepted()?;
        let area = self.layout().blocks_under(&site.footprint).ok_or(Refusal::OffBoard)?;
        load_area(world, area.grown(felling::MARGIN))?;

        let base = site.corner.y;
        let earthworks = surfaces
            .into_iter()
            .flat_map(|surface| self.rule().earthworks(surface, base))
            .filter(|&(pos, block)| world.get(pos) != Some(block));
        let felled = self.stray_leaves(world, id, area).into_iter().map(|pos| (pos, BlockId::AIR));
        let model = placement
            .blueprint
            .model()
            .turned(placement.turns, world.registry())
            .moved_to(site.corner);
        let after = Model::new(earthworks.chain(felled).chain(model.blocks()))?;
        let before =
            Model::new(after.blocks().map(|(pos, _)| (pos, world.get(pos).unwrap_or_default())))?;

        block_data::set_aside(world, id, &after)?;
        world.stamp(&after)?;
        Building::write(world, id, placement, base, &BlockChanges { before, after })?;
        Ok(site.corner)
    }

    /// The leaves that clearing the site of building `id` would leave hanging. Those that may be part
    /// of another building stay.
    fn stray_leaves(&self, world: &World, id: u64, area: BlockBox) -> Vec<BlockPos> {
        let is_built_on = |x, z| {
            let cell = self.layout().cell_of(x, z);
            self.building_at(cell).is_some_and(|other| other.id != id)
                || self.check_intact(cell).is_err()
        };
        felling::stray_leaves(&Land::new(world), area, is_built_on)
    }
}

pub(super) fn load_area(world: &mut World, area: BlockBox) -> Result<(), StoreError> {
    area.columns().try_for_each(|column| world.try_load(column))
}

/// Puts back what a building replaced, except where a block has been changed since.
fn demolish(world: &mut World, building: &Building) -> Result<(), GroundError> {
    let BlockChanges { before, after } = building.changes(world)?;
    for chunk in after.bounds().chunks() {
        world.try_load(chunk.column())?;
        if let Some(damage) = world.damage_at(chunk) {
            return Err(EditError::Damaged(damage.clone()).into());
        }
    }
    let is_untouched = |&(pos, _): &(BlockPos, _)| {
        world.get(pos).is_some_and(|now| is_as_built(world, &after, pos, now))
    };
    // If the player has changed every block, there is nothing to give back.
    let restored = Model::new(before.blocks().filter(is_untouched)).ok();
    if let Some(restored) = &restored {
        block_data::clear(world, restored)?;
        world.stamp(restored)?;
    }
    block_data::give_back(world, building.id, restored.as_ref())
}
