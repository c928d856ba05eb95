//! Build mode: the mouse places, moves and removes buildings, and paints cells.

mod ghost;
mod orbit;
mod palette;
mod thumbnail;

use cuesta_engine::Document;
use cuesta_ground::{Blueprint, Cell, GroundError};
use cuesta_mesher::{Batch, MeshId, MeshOptions};
use cuesta_renderer::Camera;
use cuesta_world::{BlockId, RayError, World};
use glam::{DVec3, Vec2};
use winit::event::MouseButton;

use self::{ghost::Marks, orbit::Orbit, palette::Entry};
use crate::{source::Pose, stage::Stage};

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Move,
    Remove,
    /// An entry of the palette.
    Place(usize),
    Paint(BlockId),
    /// Lays this paint along a route, from the cell of the last click if there has been one.
    Route(BlockId, Option<Cell>),
}

/// What a held button is doing.
enum Drag {
    Orbit,
    /// This point of the ground stays under the cursor.
    Pan(DVec3),
    /// The last cell of a brush or of a row of walls, and whether any has been changed.
    Stroke(Cell, bool),
    /// A building, and its low corner from the cell under the cursor.
    Carry(u64, Blueprint, [i32; 2]),
}

pub(super) struct BuildMode {
    pub(super) orbit: Orbit,
    entries: Vec<Entry>,
    tool: Tool,
    turns: i32,
    drag: Option<Drag>,
    shows_occupancy: bool,
    shows_names: bool,
    /// The cursor, the cell of the ground under it, and the building that it points at.
    cursor: Vec2,
    cell: Option<Cell>,
    hovered: Option<u64>,
    marks: Option<Marks>,
    /// What the renderer has as the ghost's model, and its meshes.
    ghost: Option<(Blueprint, Vec<MeshId>)>,
}

/// The first block along a ray, past any columns that are not loaded.
fn pick(world: &World, eye: DVec3, direction: DVec3) -> Option<DVec3> {
    for start in (0..256).map(|step| eye + direction * f64::from(32 * step)) {
        match world.ray(start, direction, 2048.0, |_| true) {
            Err(RayError::NotLoaded(_)) => {}
            other => return other.ok()?.map(|hit| start + direction * (hit.distance + 1e-3)),
        }
    }
    None
}

fn on_level(camera: &Camera, cursor: Vec2, height: f64) -> Option<DVec3> {
    let eye = camera.position();
    let direction = camera.ray(cursor.into());
    let distance = (height - eye.y) / direction.y;
    (0.0..20_000.0).contains(&distance).then(|| eye + direction * distance)
}

impl BuildMode {
    /// Starts from another camera's view, circling the ground that it looks at.
    pub(super) fn new(document: &mut Document, Pose { eye, target }: Pose) -> anyhow::Result<Self> {
        let (world, ahead) = (&mut document.world, (target - eye).normalize());
        let near = pick(world, eye, ahead)
            .filter(|point| point.distance(eye) < 300.0)
            .unwrap_or(eye + ahead * 70.0);
        let focus = if world.bounds().is_some() && target.distance(eye) > 2.0 {
            target
        } else {
            world.load(cuesta_world::BlockPos::containing(near).chunk().column());
            world
                .height(near.x as i32, near.z as i32)
                .flatten()
                .map_or(near, |height| near.with_y(height.into()))
        };
        let blueprints =
            Blueprint::built_in_names().map(|name| Blueprint::built_in(name, world.registry_mut()));
        Ok(Self {
            orbit: Orbit::new(eye, focus),
            entries: blueprints
                .map(|blueprint| blueprint.map(Entry::new))
                .collect::<Result<_, _>>()?,
            tool: Tool::Move,
            turns: 0,
            drag: None,
            shows_occupancy: false,
            shows_names: true,
            cursor: Vec2::ZERO,
            cell: None,
            hovered: None,
            marks: None,
            ghost: None,
        })
    }

    /// Adds a blueprint to the palette, and takes it up.
    pub(super) fn add(&mut self, blueprint: Blueprint) {
        self.entries.push(Entry::new(blueprint));
        self.choose(self.entries.len() - 1);
    }

    pub(super) fn choose(&mut self, index: usize) {
        self.tool = Tool::Place(index.min(self.entries.len() - 1));
        self.drag = None;
    }

    /// Puts down whatever is in hand. Returns whether there was anything.
    pub(super) fn put_down(&mut self) -> bool {
        self.drag.take().is_some() | (std::mem::replace(&mut self.tool, Tool::Move) != Tool::Move)
    }

    pub(super) fn toggle_occupancy(&mut self) {
        self.shows_occupancy ^= true;
    }

    pub(super) fn describe(&self, document: &Document) -> String {
        match self.tool {
            Tool::Move => "moving buildings".to_owned(),
            Tool::Remove => "removing buildings".to_owned(),
            Tool::Place(index) => format!("placing {}", self.entries[index].blueprint.name()),
            Tool::Route(_, None) => "laying a path; click where it starts".to_owned(),
            Tool::Route(_, Some(_)) => "laying a path; click where it ends".to_owned(),
            Tool::Paint(block) => format!(
                "painting {}",
                document.world.registry().get(block).map_or("", |b| b.name())
            ),
        }
    }

    /// What would be built, its low corner's cell, and which building it is.
    fn in_hand(&self, document: &Document) -> Option<(&Blueprint, Cell, Option<u64>)> {
        match (&self.drag, self.tool) {
            (Some(Drag::Carry(id, blueprint, grip)), _) => {
                Some((blueprint, self.cell?.offset(*grip), Some(*id)))
            }
            (_, Tool::Place(index)) => {
                let blueprint = &self.entries[index].blueprint;
                let [x, _, z] = blueprint.model().bounds().size().map(|side| side as u32);
                let sides = if self.turns % 2 == 0 { [x, z] } else { [z, x] };
                let grip = sides.map(|side| {
                    -((side.div_ceil(document.ground.layout().cell_size()) / 2) as i32)
                });
                Some((blueprint, self.cell?.offset(grip), None))
            }
            _ => None,
        }
    }

    /// Finds what the cursor is over. Through a building, that is the ground on its level.
    fn aim(&mut self, document: &Document, camera: &Camera) -> Option<DVec3> {
        let cell_of = |point: DVec3| {
            document.ground.layout().cell_of(point.x.floor() as i32, point.z.floor() as i32)
        };
        let hit = pick(&document.world, camera.position(), camera.ray(self.cursor.into()));
        let building = hit.and_then(|point| document.ground.building_at(cell_of(point)));
        let level = building.map_or(self.orbit.focus.y, |building| building.bounds.min().y.into());
        let point =
            hit.filter(|_| building.is_none()).or_else(|| on_level(camera, self.cursor, level));
        self.hovered = building.map(|building| building.id);
        self.cell = point.map(cell_of);
        point
    }

    pub(super) fn point_at(&mut self, document: &mut Document, camera: &Camera, cursor: Vec2) {
        let moved = cursor - std::mem::replace(&mut self.cursor, cursor);
        match self.drag {
            Some(Drag::Orbit) => self.orbit.turn(moved),
            Some(Drag::Pan(held)) => {
                self.orbit.focus +=
                    on_level(camera, cursor, held.y).map_or(DVec3::ZERO, |now| held - now)
            }
            Some(Drag::Stroke(last, _)) => {
                self.aim(document, camera);
                // A drag may cross what cannot be built on, and that needs no message.
                for cell in last.path_to(self.cell.unwrap_or(last)).skip(1).take(256) {
                    self.cell = Some(cell);
                    let _ = self.stroke(document);
                }
            }
            _ => {}
        }
    }

    /// Paints or builds at the cursor's cell, as a part of one step of undo.
    fn stroke(&mut self, document: &mut Document) -> Result<(), GroundError> {
        let Some(cell) = self.cell else { return Ok(()) };
        let goes_on = matches!(self.drag, Some(Drag::Stroke(_, true)));
        let revision = document.world.revision();
        let result = match (self.tool, self.in_hand(document)) {
            (Tool::Paint(block), _) => {
                document.ground.paint(&mut document.world, cell, block).map(drop)
            }
            (_, Some((blueprint, at, _))) => {
                document.ground.place(&mut document.world, blueprint, at, self.turns).map(drop)
            }
            _ => Ok(()),
        };
        let has_changed = result.is_ok() && document.world.revision() > revision;
        if goes_on && has_changed {
            document.world.join_last_edits();
        }
        // Only what is one cell in size is laid by dragging.
        let is_small = self.in_hand(document).is_none_or(|(_, at, _)| at == cell);
        self.drag = is_small.then_some(Drag::Stroke(cell, goes_on || has_changed));
        result
    }

    /// Takes the cursor's cell as the start of a path, or as its end.
    fn lay_path(
        &mut self,
        document: &mut Document,
        paint: BlockId,
        start: Option<Cell>,
    ) -> Result<(), GroundError> {
        let Some((start, end)) = start.zip(self.cell) else {
            self.tool = Tool::Route(paint, self.cell);
            return Ok(());
        };
        self.tool = Tool::Route(paint, None);
        document.ground.lay_path(&mut document.world, start, end, paint).map(drop)
    }

    pub(super) fn press(
        &mut self,
        document: &mut Document,
        camera: &Camera,
        button: MouseButton,
    ) -> Result<(), GroundError> {
        let point = self.aim(document, camera);
        let building = self.hovered.and_then(|id| document.ground.building(id));
        self.drag = None;
        match (button, self.tool, building.zip(self.cell)) {
            (MouseButton::Right, ..) => self.drag = Some(Drag::Orbit),
            (MouseButton::Left, Tool::Place(_) | Tool::Paint(_), _) => self.stroke(document)?,
            (MouseButton::Left, Tool::Route(paint, start), _) => {
                self.lay_path(document, paint, start)?
            }
            (MouseButton::Left, Tool::Remove, Some(_)) => self.remove(document)?,
            (MouseButton::Left, Tool::Move, Some((building, cell))) => {
                let low = building.footprint.min();
                let blueprint = building.blueprint(&document.world)?;
                self.drag =
                    Some(Drag::Carry(building.id, blueprint, [low.x - cell.x, low.z - cell.z]));
                self.turns = building.turns;
            }
            _ => self.drag = point.map(Drag::Pan),
        }
        Ok(())
    }

    pub(super) fn release(
        &mut self,
        document: &mut Document,
        camera: &Camera,
    ) -> Result<(), GroundError> {
        self.aim(document, camera);
        let carried = self.in_hand(document).and_then(|(_, cell, id)| Some((id?, cell)));
        self.drag = None;
        carried.map_or(Ok(()), |(id, cell)| {
            document.ground.move_to(&mut document.world, id, cell, self.turns)
        })
    }

    pub(super) fn zoom(&mut self, document: &Document, camera: &Camera, notches: f64) {
        let point = self.aim(document, camera);
        self.orbit.zoom(notches, point.unwrap_or(self.orbit.focus));
    }

    /// Turns what is in hand, or else the building under the cursor.
    pub(super) fn turn(&mut self, document: &mut Document) -> Result<(), GroundError> {
        let standing = self
            .hovered
            .filter(|_| self.in_hand(document).is_none())
            .and_then(|id| document.ground.building(id));
        if let Some((id, cell, turns)) =
            standing.map(|it| (it.id, it.footprint.min(), it.turns + 1))
        {
            return document.ground.move_to(&mut document.world, id, cell, turns);
        }
        self.turns = (self.turns + 1) % 4;
        Ok(())
    }

    pub(super) fn remove(&mut self, document: &mut Document) -> Result<(), GroundError> {
        self.hovered.take().map_or(Ok(()), |id| document.ground.remove(&mut document.world, id))
    }

    /// Moves the camera by the keys, and keeps its focus on the ground.
    pub(super) fn advance(&mut self, document: &Document, wish: DVec3, seconds: f64) {
        self.orbit.slide(wish, seconds);
        let focus = &mut self.orbit.focus;
        let cell = document.ground.layout().cell_of(focus.x as i32, focus.z as i32);
        if let (Ok(height), None) = (document.ground.height(&document.world, cell), &self.drag) {
            focus.y += (f64::from(height) - focus.y) * (4.0 * seconds).min(1.0);
        }
    }

    /// Gives the stage the ghost and the marks. Only a new kind of ghost is meshed.
    pub(super) fn dress(
        &mut self,
        stage: &mut Stage,
        camera: &Camera,
        is_aiming: bool,
        meshing: MeshOptions,
    ) -> Option<Batch> {
        let document = &stage.engine.document;
        self.aim(document, camera);
        if !is_aiming && self.drag.is_none() {
            self.cell = None;
            self.hovered = None;
        }
        let ground = &document.ground;
        let in_hand = self.in_hand(document);
        let site = in_hand.map(|(blueprint, cell, id)| {
            ground.preview(&document.world, blueprint, cell, self.turns, id)
        });
        stage.props.clear();
        stage.props.extend(
            in_hand
                .zip(site.as_ref())
                .map(|((blueprint, ..), site)| ghost::prop(0, blueprint, self.turns, site)),
        );

        let focus = ground.layout().cell_of(self.orbit.focus.x as i32, self.orbit.focus.z as i32);
        let marks = Marks {
            revision: document.world.revision(),
            centre: Cell::new(focus.x & !15, focus.z & !15),
            shows_occupancy: self.shows_occupancy,
            brush: self.cell.filter(|_| matches!(self.tool, Tool::Paint(_) | Tool::Route(..))),
            path_start: if let Tool::Route(_, start) = self.tool { start } else { None },
            hovered: self
                .hovered
                .filter(|_| site.is_none())
                .map(|id| (id, self.tool == Tool::Remove)),
            site,
        };
        let is_new = |blueprint: &&Blueprint| {
            self.ghost.as_ref().is_none_or(|(meshed, _)| meshed != *blueprint)
        };
        let new_ghost = in_hand.map(|(blueprint, ..)| blueprint).filter(is_new).cloned();
        if self.marks.as_ref() != Some(&marks) {
            stage.overlay = Some(self.marks.insert(marks).overlay(ground));
        }
        let blueprint = new_ghost?;
        let mut batch = Batch::from_model(0, blueprint.model(), document.world.registry(), meshing);
        let ids = batch.insert.iter().map(|(id, _)| *id).collect();
        batch
            .remove
            .extend(self.ghost.replace((blueprint, ids)).into_iter().flat_map(|(_, old)| old));
        Some(batch)
    }

    /// What takes the ghost's meshes away again.
    pub(super) fn leave(&mut self) -> Batch {
        let mut batch = Batch::default();
        batch.remove.extend(self.ghost.take().into_iter().flat_map(|(_, ids)| ids));
        batch
    }
}
