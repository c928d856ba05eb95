//! The index of a world's buildings, and the questions that it answers.

use std::collections::BTreeMap;

use cuesta_world::{BlockBox, StoreError, World};
use rustc_hash::FxHashMap;

use super::{Building, SiteRule, block_data, damaged::DamagedBuilding, land::Land, notes};
use crate::{Cell, GroundError, Layout, Occupancy, Refusal};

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
    damaged: BTreeMap<u64, DamagedBuilding>,
    last_id: u64,
    /// The world's revision when its notes were last read.
    revision: u64,
}

impl Ground {
    /// A world's ground, with the buildings that it has already. Give a saved world the layout that
    /// it had. Foundations are of `masonry`, if the world has that.
    ///
    /// # Errors
    /// If the world's store fails for now, or cannot list its buildings.
    pub fn new(world: &World, layout: Layout) -> Result<Self, GroundError> {
        let mut ground = Self {
            layout,
            rule: SiteRule::new().foundation(world.registry().find("masonry")),
            occupancy: Occupancy::new(*layout.grid()),
            buildings: FxHashMap::default(),
            damaged: BTreeMap::new(),
            last_id: read_last_id(world)?,
            revision: world.revision(),
        };
        for note in world.note_names(notes::BUILDING_PREFIX)? {
            ground.index_note(world, &note)?;
        }
        Ok(ground)
    }

    /// Catches up with the world, after an undo or a redo. It costs what has changed.
    pub fn follow(&mut self, world: &World) {
        let since = std::mem::replace(&mut self.revision, world.revision());
        for note in world.notes_since(since) {
            // A note that has been written is in memory, so the store is asked only if it is malformed.
            if self.index_note(world, note).is_err() {
                self.revision = since;
            }
        }
    }

    /// Brings the index into line with one note, if that is a building's.
    fn index_note(&mut self, world: &World, note: &str) -> Result<(), StoreError> {
        let Some(id) = notes::building_id(note) else { return Ok(()) };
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
            Err(cause) => {
                self.damaged.insert(id, DamagedBuilding::locate(world, id, cause)?);
            }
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
            .map(|(&id, damaged)| GroundError::Damaged { id, cause: damaged.cause.clone() })
    }

    /// Checks that [the occupancy](Ground::occupancy) of a cell can be trusted.
    ///
    /// # Errors
    /// If a [damaged](Ground::damage) building may stand on it.
    pub fn check_intact(&self, cell: Cell) -> Result<(), Refusal> {
        match self.layout.blocks(cell, cell) {
            Some(area) => self.check_no_damaged_building(area),
            None => Ok(()),
        }
    }

    pub(super) fn check_no_damaged_building(&self, area: BlockBox) -> Result<(), Refusal> {
        match self.damaged.iter().find(|(_, damaged)| damaged.may_cover(area)) {
            Some((&id, _)) => Err(Refusal::DamagedBuilding(id)),
            None => Ok(()),
        }
    }

    pub(super) fn is_damaged(&self, id: u64) -> bool {
        self.damaged.contains_key(&id)
    }

    /// The id that the next new building gets.
    pub(super) fn next_id(&self) -> u64 {
        self.last_id.saturating_add(1)
    }

    /// A building, for changing it.
    ///
    /// # Errors
    /// If there is no such building, or it is damaged.
    pub fn try_building(&self, id: u64) -> Result<&Building, GroundError> {
        match self.damaged.get(&id) {
            Some(damaged) => Err(GroundError::Damaged { id, cause: damaged.cause.clone() }),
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
        let area = self.layout.blocks(cell, cell).ok_or(Refusal::OffBoard)?;
        let mut heights = Vec::new();
        for (_, surface) in Land::new(world).surfaces(area) {
            heights.push(surface?.height());
        }
        // The median, however steep the cell is.
        SiteRule::new().rise(u32::MAX).base(heights)
    }

    /// The building that covers a cell.
    pub fn building_at(&self, cell: Cell) -> Option<&Building> {
        self.building(self.occupancy.at(cell).next()?)
    }

    /// Reads all that is saved of every building, and returns what is damaged. A read that fails for
    /// now is in the list as [`GroundError::Store`].
    pub fn audit(&self, world: &World) -> Vec<GroundError> {
        let mut buildings: Vec<_> = self.buildings().collect();
        buildings.sort_unstable_by_key(|building| building.id);
        let mut errors: Vec<GroundError> = self.damage().collect();
        for building in buildings {
            let blueprint = building.blueprint(world);
            let changes = building.changes(world);
            let site_data = block_data::read_set_aside(world, building.id);
            if let Err(error) = blueprint.and(changes).and(site_data) {
                errors.push(error);
            }
        }
        errors
    }
}

/// The last id that was given. If its note is lost it is 0, and ids go on from the highest in use.
fn read_last_id(world: &World) -> Result<u64, StoreError> {
    match world.note(notes::LAST_ID) {
        Ok(Some(text)) => {
            Ok(str::from_utf8(&text).ok().and_then(|id| id.parse().ok()).unwrap_or(0))
        }
        Err(error) if error.is_transient() => Err(error),
        Ok(None) | Err(_) => Ok(0),
    }
}
