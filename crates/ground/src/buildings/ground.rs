//! Placing, moving and removing buildings.
//!
//! The world's notes are the truth, so undo and saving take blocks and buildings together. What is
//! here is an index of those notes.

use std::collections::BTreeMap;

use cuesta_world::{BlockBox, BlockPos, EditError, Model, StoreError, World};
use rustc_hash::FxHashMap;

use crate::{
    Blueprint, Building, Cell, GroundError, Layout, Occupancy, Refusal, Site, SiteRule,
    building::{BUILDINGS, Ruin},
    felling,
    site::{Land, Surface, earthworks},
};

/// The last id that was given, as text. Undoing does not take it back.
const LAST_ID: &str = "last-building";

/// The buildings of one world, on a grid of cells.
///
/// Every change is one step of the world's undo history. After undoing or redoing, call
/// [`Ground::follow`].
#[derive(Clone, Debug)]
pub struct Ground {
    layout: Layout,
    rule: SiteRule,
    occupancy: Occupancy,
    buildings: FxHashMap<u64, Building>,
    damaged: BTreeMap<u64, Ruin>,
    last_id: u64,
    /// The world's, when its notes were last read.
    revision: u64,
}

impl Ground {
    /// A world's ground, with the buildings that it has already. Give a saved world the layout that
    /// it had. Foundations are of `masonry`, if the world has that.
    ///
    /// # Errors
    /// If the world's store fails for now, or cannot list its buildings.
    pub fn new(world: &World, layout: Layout) -> Result<Self, GroundError> {
        let last_id = match world.note(LAST_ID) {
            Err(error) if error.is_transient() => return Err(error.into()),
            // Without it, ids go on from the highest that is in use.
            read => read.ok().flatten(),
        };
        let mut ground = Self {
            layout,
            rule: SiteRule::new().foundation(world.registry().find("masonry")),
            occupancy: Occupancy::new(*layout.grid()),
            buildings: FxHashMap::default(),
            damaged: BTreeMap::new(),
            last_id: last_id.and_then(|id| str::from_utf8(&id).ok()?.parse().ok()).unwrap_or(0),
            revision: world.revision(),
        };
        world.note_names(BUILDINGS)?.iter().try_for_each(|note| ground.read(world, note))?;
        Ok(ground)
    }

    /// Catches up with the world, after an undo or a redo. It costs what has changed.
    pub fn follow(&mut self, world: &World) {
        let since = std::mem::replace(&mut self.revision, world.revision());
        for note in world.notes_since(since) {
            // A note that has been written is in memory, so the store is asked only if it is malformed.
            if self.read(world, note).is_err() {
                self.revision = since;
            }
        }
    }

    fn read(&mut self, world: &World, note: &str) -> Result<(), StoreError> {
        let Some(Ok(id)) = note.strip_prefix(BUILDINGS).map(str::parse) else { return Ok(()) };
        self.last_id = self.last_id.max(id);
        self.occupancy.remove(id);
        self.buildings.remove(&id);
        self.damaged.remove(&id);
        match Building::read(world, &self.layout, id) {
            Ok(Some(building)) => {
                self.occupancy.insert(id, building.footprint.clone());
                self.buildings.insert(id, building);
            }
            Ok(None) => {}
            Err(error) if error.is_transient() => return Err(error),
            Err(cause) => drop(self.damaged.insert(id, Ruin::locate(world, id, cause)?)),
        }
        Ok(())
    }

    /// How cells lie on the blocks.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// How uneven a site may be.
    pub fn rule(&self) -> SiteRule {
        self.rule
    }

    /// Changes the rule for sites from now on.
    pub fn set_rule(&mut self, rule: SiteRule) {
        self.rule = rule;
    }

    /// Which buildings cover which cells.
    pub fn occupancy(&self) -> &Occupancy {
        &self.occupancy
    }

    /// A building.
    pub fn building(&self, id: u64) -> Option<&Building> {
        self.buildings.get(&id)
    }

    /// Every building, in no particular order.
    pub fn buildings(&self) -> impl ExactSizeIterator<Item = &Building> {
        self.buildings.values()
    }

    /// The saved buildings that are damaged. Their blocks still stand. They cover no cells, but until
    /// they are [forgotten](Ground::forget), nothing is built or painted where they may be.
    pub fn damage(&self) -> impl Iterator<Item = GroundError> {
        self.damaged
            .iter()
            .map(|(&id, ruin)| GroundError::Damaged { id, cause: ruin.cause.clone() })
    }

    /// Checks that [the occupancy](Ground::occupancy) of a cell can be trusted.
    ///
    /// # Errors
    /// If a [damaged](Ground::damage) building may stand on it.
    pub fn check_intact(&self, cell: Cell) -> Result<(), Refusal> {
        self.layout.blocks(cell, cell).map_or(Ok(()), |area| self.check_no_ruin(area))
    }

    fn check_no_ruin(&self, area: BlockBox) -> Result<(), Refusal> {
        let found = self.damaged.iter().find(|(_, ruin)| ruin.may_cover(area));
        found.map_or(Ok(()), |(&id, _)| Err(Refusal::DamagedBuilding(id)))
    }

    /// A building, for changing it.
    ///
    /// # Errors
    /// If there is no such building, or it is damaged.
    pub fn try_building(&self, id: u64) -> Result<&Building, GroundError> {
        match self.damaged.get(&id) {
            Some(ruin) => Err(GroundError::Damaged { id, cause: ruin.cause.clone() }),
            None => self.building(id).ok_or(GroundError::NoBuilding(id)),
        }
    }

    /// The height of a cell's ground, or of the floor of the building on it.
    ///
    /// # Errors
    /// If the cell is off the board, not loaded or damaged, or has no ground.
    pub fn height(&self, world: &World, cell: Cell) -> Result<i32, Refusal> {
        if let Some(building) = self.building_at(cell) {
            return Ok(building.bounds.min().y);
        }
        self.check_intact(cell)?;
        let land = Land { world, without: None };
        let surfaces = land.surfaces(self.layout.blocks(cell, cell).ok_or(Refusal::OffBoard)?);
        let heights: Result<Vec<_>, _> =
            surfaces.map(|(_, top)| top.map(|top| top.height())).collect();
        SiteRule::new().rise(u32::MAX).base(heights?)
    }

    /// The building that covers a cell.
    pub fn building_at(&self, cell: Cell) -> Option<&Building> {
        self.building(self.occupancy.at(cell).next()?)
    }

    /// Where a blueprint would stand with its low corner in `cell`, for drawing a ghost. The
    /// building that is `moving` there counts as gone. It changes nothing and loads nothing.
    pub fn preview(
        &self,
        world: &World,
        blueprint: &Blueprint,
        cell: Cell,
        turns: i32,
        moving: Option<u64>,
    ) -> Site {
        let restored = self.restored_by_moving(world, blueprint, cell, turns, moving);
        let land = Land { world, without: restored.as_ref().ok().and_then(Option::as_ref) };
        let site = self.survey(&land, blueprint, cell, turns, moving).0;
        match restored {
            Ok(_) => site,
            Err(GroundError::Damaged { id, .. }) => {
                Site { refusal: Some(Refusal::DamagedBuilding(id)), ..site }
            }
            Err(_) => Site { refusal: Some(Refusal::NotLoaded), ..site },
        }
    }

    /// What a moving building replaced and what with, if its new site overlaps its old one.
    fn restored_by_moving(
        &self,
        world: &World,
        blueprint: &Blueprint,
        cell: Cell,
        turns: i32,
        moving: Option<u64>,
    ) -> Result<Option<[Model; 2]>, GroundError> {
        let footprint = self.layout.footprint(blueprint.size(), cell, turns);
        let is_near = |old: &&Building| footprint.cells().any(|cell| old.footprint.contains(cell));
        moving
            .and_then(|id| self.building(id))
            .filter(is_near)
            .map(|old| old.site(world))
            .transpose()
    }

    fn survey(
        &self,
        land: &Land,
        blueprint: &Blueprint,
        cell: Cell,
        turns: i32,
        moving: Option<u64>,
    ) -> (Site, Vec<Surface>) {
        let (footprint, [x, z]) =
            (self.layout.footprint(blueprint.size(), cell, turns), self.layout.corner(cell));
        let area = self.layout.blocks(footprint.min(), footprint.max());
        let obstacles = self.occupancy.obstacles(&footprint, moving);
        let mut site = Site {
            footprint,
            corner: BlockPos::new(x, 0, z),
            refusal: None,
            conflicts: Vec::new(),
        };
        let Some(area) = area else {
            let is_off = |&cell: &Cell| self.layout.blocks(cell, cell).is_none();
            site.conflicts = site.footprint.cells().filter(is_off).chain(obstacles.cells).collect();
            return (Site { refusal: Some(Refusal::OffBoard), ..site }, Vec::new());
        };
        if let Some(other) = obstacles.ids.first().and_then(|&id| self.building(id)) {
            (site.corner.y, site.conflicts) = (other.bounds.min().y, obstacles.cells);
            return (Site { refusal: Some(Refusal::Overlap(obstacles.ids)), ..site }, Vec::new());
        }

        if let Err(refusal) = self.check_no_ruin(area) {
            site.conflicts =
                site.footprint.cells().filter(|&it| self.check_intact(it).is_err()).collect();
            return (Site { refusal: Some(refusal), ..site }, Vec::new());
        }

        let mut surfaces = Vec::new();
        for ([x, z], surface) in land.surfaces(area) {
            surfaces.extend(surface.clone());
            let is_wet = surface.as_ref().is_ok_and(|surface| surface.depth > 0);
            if let Some(refusal) = surface.err().or(is_wet.then_some(Refusal::InWater)) {
                site.refusal.get_or_insert(refusal);
                site.conflicts.push(self.layout.cell_of(x, z));
            }
        }
        let heights = || surfaces.iter().map(|surface| surface.height() + surface.depth);
        site.corner.y = self.rule.rise(u32::MAX).base(heights()).unwrap_or(0);
        if site.refusal.is_none()
            && let Err(refusal) = self.rule.base(heights())
        {
            let is_odd =
                |top: &&Surface| self.rule.base([2 * top.height(), 2 * site.corner.y]).is_err();
            let odd = surfaces.iter().filter(is_odd);
            site.conflicts = odd.map(|top| self.layout.cell_of(top.pos.x, top.pos.z)).collect();
            site.refusal = Some(refusal);
        }
        site.conflicts.sort_unstable();
        site.conflicts.dedup();
        (site, surfaces)
    }

    /// Builds a blueprint, turned counter-clockwise from above, so that the box round its blocks
    /// starts at the low corner of `cell`. It generates the ground that it needs, and levels it by
    /// the [rule](SiteRule). Returns the building's id.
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
        let id = self.last_id.saturating_add(1);
        self.change(world, |ground, world| ground.build(world, id, blueprint, cell, turns))?;
        world.pin_note(LAST_ID, Some(id.to_string().as_bytes()));
        Ok(id)
    }

    /// Takes a building down and builds it again from its blueprint, as one step. `turns` count
    /// from the blueprint, not from how it stood.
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
            if (old.footprint.min(), old.turns) == (cell, turns & 3) {
                return Ok(());
            }
            // A refusal is found first, so that it leaves nothing to be meshed or saved again.
            let blueprint = old.blueprint(world)?;
            ground.load(world, &blueprint, cell, turns)?;
            let restored = ground.restored_by_moving(world, &blueprint, cell, turns, Some(id))?;
            let land = Land { world, without: restored.as_ref() };
            let site = ground.survey(&land, &blueprint, cell, turns, Some(id)).0;
            site.refusal.map_or(Ok(()), Err)?;
            demolish(world, old)?;
            ground.build(world, id, &blueprint, cell, turns)
        })
    }

    /// Takes a building down and gives back what was there, except where a block has been changed
    /// since.
    ///
    /// # Errors
    /// If there is no such building, or the world refuses the edit.
    pub fn remove(&mut self, world: &mut World, id: u64) -> Result<(), GroundError> {
        self.change(world, |ground, world| {
            demolish(world, ground.try_building(id)?)?;
            Ok(Building::notes(id).try_for_each(|note| world.set_note(&note, None))?)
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
            if ground.building(id).is_none() && !ground.damaged.contains_key(&id) {
                return Err(GroundError::NoBuilding(id));
            }
            let mut damaged = Vec::new();
            for note in Building::notes(id) {
                match world.set_note(&note, None) {
                    Ok(()) => {}
                    Err(error) if error.is_transient() => return Err(error.into()),
                    Err(_) => damaged.push(note),
                }
            }
            // These cannot be taken back, so they wait until nothing can fail.
            damaged.iter().for_each(|note| world.pin_note(note, None));
            Ok(())
        })
    }

    /// Reads all that is saved of every building, and returns what is damaged. A read that fails for
    /// now is in the list as [`GroundError::Store`].
    pub fn audit(&self, world: &World) -> Vec<GroundError> {
        let mut buildings: Vec<_> = self.buildings().collect();
        buildings.sort_unstable_by_key(|building| building.id);
        let check = |building: &Building| building.blueprint(world).and(building.site(world)).err();
        self.damage().chain(buildings.into_iter().filter_map(check)).collect()
    }

    pub(crate) fn change<T>(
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

    fn load(
        &self,
        world: &mut World,
        blueprint: &Blueprint,
        cell: Cell,
        turns: i32,
    ) -> Result<(), StoreError> {
        let footprint = self.layout.footprint(blueprint.size(), cell, turns);
        let area = self.layout.blocks(footprint.min(), footprint.max());
        area.into_iter().flat_map(BlockBox::columns).try_for_each(|column| world.try_load(column))
    }

    fn build(
        &self,
        world: &mut World,
        id: u64,
        blueprint: &Blueprint,
        cell: Cell,
        turns: i32,
    ) -> Result<(), GroundError> {
        self.load(world, blueprint, cell, turns)?;
        let land = Land { world, without: None };
        let (site, surfaces) = self.survey(&land, blueprint, cell, turns, Some(id));
        site.refusal.map_or(Ok(()), Err)?;
        let area = self
            .layout
            .blocks(site.footprint.min(), site.footprint.max())
            .ok_or(Refusal::OffBoard)?;
        area.grown(felling::MARGIN).columns().try_for_each(|column| world.try_load(column))?;
        let is_built_on = |x, z| {
            let cell = self.layout.cell_of(x, z);
            self.building_at(cell).is_some_and(|other| other.id != id)
                || self.check_intact(cell).is_err()
        };
        let leaves = felling::stray_leaves(&Land { world, without: None }, area, is_built_on);

        let (model, base) = (
            blueprint.model().turned(turns, world.registry()).moved_to(site.corner),
            site.corner.y,
        );
        let works = surfaces.into_iter().flat_map(|surface| earthworks(surface, base, self.rule));
        let changes = works.filter(|&(pos, block)| world.get(pos) != Some(block));
        let after = Model::new(changes.chain(leaves).chain(model.blocks()))?;
        let before =
            Model::new(after.blocks().map(|(pos, _)| (pos, world.get(pos).unwrap_or_default())))?;
        world.stamp(&after)?;
        Ok(Building::write(world, id, blueprint, (cell, turns, base), [&before, &after])?)
    }
}

fn demolish(world: &mut World, building: &Building) -> Result<(), GroundError> {
    let [before, after] = building.site(world)?;
    for chunk in after.bounds().chunks() {
        world.try_load(chunk.column())?;
        if let Some(damage) = world.damage_at(chunk) {
            return Err(EditError::Damaged(damage.clone()).into());
        }
    }
    let is_untouched = |&(pos, _): &(BlockPos, _)| world.get(pos) == after.get(pos);
    // If the player has changed every block, there is nothing to give back.
    if let Ok(restored) = Model::new(before.blocks().filter(is_untouched)) {
        world.stamp(&restored)?;
    }
    Ok(())
}
