//! Running edit commands: one line in, one answer out.

mod answer;
mod command;
mod error;
mod lines;
mod query;

use std::path::{Path, PathBuf};

use cuesta_formats::{VoxScene, WorldFile};
use cuesta_ground::Blueprint;
use cuesta_minecraft::Schematic;
use cuesta_world::{BlockBox, BlockId, BlockPos, EditError, Model, RouteOptions};

use self::command::Command;
pub use self::{
    answer::Answer,
    command::{COMMANDS, SyntaxError, is_blank_line},
    error::CommandError,
    lines::{MAX_LINE, script_lines},
};
use crate::{document::Document, paths::has_extension};

impl Document {
    /// Runs one of the [edit commands](COMMANDS), such as `fill 0 0 0 9 9 9 rock`. Some of them read the
    /// file that they name, so do not pass on lines from someone who may not read this machine's files.
    ///
    /// # Errors
    /// If the line is not a command, or the command is refused. Nothing has then changed.
    pub fn run(&mut self, line: &str) -> Result<Answer, CommandError> {
        self.run_from(line, "")
    }

    /// The same for a line of a script. A file that is not in the working folder is looked for in `folder`.
    ///
    /// # Errors
    /// As [`Document::run`].
    pub fn run_from(
        &mut self,
        line: &str,
        folder: impl AsRef<Path>,
    ) -> Result<Answer, CommandError> {
        let command = command::parse(line)?;
        self.ticks.follow(&mut self.world)?;
        let answer = self.execute(command, folder.as_ref());
        // While the command's columns are still loaded, only the blocks that have rules become due.
        self.ticks.follow(&mut self.world)?;
        answer
    }

    /// Reads a `.vox` file or a Minecraft schematic as a building, named after the file. Its blocks join the
    /// world's.
    ///
    /// # Errors
    /// If the file cannot be read, or is too large for a model.
    pub fn load_blueprint(&mut self, path: impl AsRef<Path>) -> Result<Blueprint, CommandError> {
        let path = path.as_ref();
        let model = self.load_model(path)?;
        Ok(Blueprint::new(path.file_stem().unwrap_or_default().to_string_lossy(), &model))
    }

    /// What starts at (0, 0, 0) is a schematic's declared box, or the box round a `.vox` file's voxels.
    fn load_model(&mut self, path: &Path) -> Result<Model, CommandError> {
        if Schematic::is_schematic(path) {
            let schematic = self.open_schematic(path)?;
            let failed =
                |cause| CommandError::Minecraft { name: path.display().to_string(), cause };
            return self.add_schematic(&schematic).map_err(failed);
        }
        let model = VoxScene::open(path)?.to_model(self.world.registry_mut());
        Ok(model
            .map_err(|cause| CommandError::Model { path: path.to_owned(), cause })?
            .moved_to([0; 3]))
    }

    /// A block of the world's, a colour, or one of Minecraft's that the world does not have yet.
    fn resolve(&mut self, name: &str) -> Result<BlockId, CommandError> {
        match self.world.registry_mut().resolve(name) {
            Err(unknown) if name.contains(':') => {
                let failed = |cause| CommandError::Minecraft { name: name.to_owned(), cause };
                self.add_minecraft_block(name).map_err(failed)?.ok_or(unknown.into())
            }
            block => Ok(block?),
        }
    }

    fn execute(&mut self, command: Command, folder: &Path) -> Result<Answer, CommandError> {
        let Self { world, ground, .. } = self;
        let layout = *ground.layout();
        let cell = |[x, z]: [i32; 2]| layout.cell_of(x, z);
        Ok(match command {
            Command::Set(pos, name) => {
                let block = self.resolve(&name)?;
                Answer::Changed(self.world.set(pos, block)?)
            }
            Command::Fill(corner, opposite, name) => {
                let block = self.resolve(&name)?;
                Answer::Changed(self.world.fill(BlockBox::new(corner, opposite), block)?)
            }
            Command::Sphere(center, radius, name) => {
                let block = self.resolve(&name)?;
                Answer::Changed(self.world.sphere(center, radius, block)?)
            }
            Command::Get(pos) => query::block(world, pos.into())?,
            Command::Height(place) => query::height(world, place)?,
            Command::Ray(origin, direction, reach) => query::ray(world, origin, direction, reach)?,
            Command::Stamp(path, corner) => {
                let model = self.load_model(&find(path, folder))?;
                let model =
                    model.moved_to(BlockPos::from(corner).offset(model.bounds().min().to_array()));
                Answer::Changed(self.world.stamp(&model)?)
            }
            Command::Paint(place, name) => {
                let block = self.resolve(&name)?;
                Answer::Changed(self.ground.paint(&mut self.world, cell(place), block)?)
            }
            Command::Place(name, place, turns) => {
                let blueprint = self.find_blueprint(name, folder)?;
                let turns = turns.unwrap_or(0);
                let id = self.ground.place(&mut self.world, &blueprint, cell(place), turns)?;
                Answer::Placed { id, cells: self.ground.try_building(id)?.footprint.size() }
            }
            Command::Move(id, place, turns) => {
                let turns_now = ground.try_building(id)?.turns;
                ground.move_to(world, id, cell(place), turns.unwrap_or(turns_now))?;
                Answer::Done
            }
            Command::Remove(id) => ground.remove(world, id).map(|()| Answer::Done)?,
            Command::Forget(id) => ground.forget(world, id).map(|()| Answer::Done)?,
            Command::Occupancy(place) => {
                ground.check_intact(cell(place))?;
                Answer::Occupancy(ground.occupancy().count(cell(place)))
            }
            Command::Undo => {
                self.undo()?.then_some(Answer::Done).ok_or(CommandError::NothingToUndo)?
            }
            Command::Redo => {
                self.redo()?.then_some(Answer::Done).ok_or(CommandError::NothingToRedo)?
            }
            Command::Save => self.save().map(|()| Answer::Done)?,
            Command::Discard(pos) => self.discard_damage(pos.into())?,
            Command::Repair => Answer::Repaired(world.repair()?),
            Command::Recover(path) => self.recover(find(path, folder))?,
            Command::Tick(count) => {
                let changed = self.ticks.run(world, count.into())?;
                Answer::Ticked { changed, active: self.ticks.due() }
            }
            Command::Route(from, to) => {
                Answer::Route(world.route(from, to, RouteOptions::new())?)
            }
        })
    }

    /// A `.vox` file, a schematic, or one of the built-in buildings.
    fn find_blueprint(&mut self, name: PathBuf, folder: &Path) -> Result<Blueprint, CommandError> {
        if has_extension(&name, "vox") || Schematic::is_schematic(&name) {
            return self.load_blueprint(find(name, folder));
        }
        Ok(Blueprint::built_in(&name.to_string_lossy(), self.world.registry_mut())?)
    }

    fn discard_damage(&mut self, pos: BlockPos) -> Result<Answer, CommandError> {
        query::load(&mut self.world, pos)?;
        if !self.world.discard_damage(pos.chunk()) && !self.world.discard_damaged_data(pos)? {
            return Err(CommandError::NotDamaged(pos));
        }
        Ok(Answer::Done)
    }

    fn recover(&mut self, path: PathBuf) -> Result<Answer, CommandError> {
        let records = WorldFile::open_read_only(&path)?.rescued().map_err(EditError::from);
        let recovered = records.and_then(|records| self.world.recover(&records));
        self.ground.follow(&self.world);
        recovered.map(Answer::Recovered).map_err(|cause| CommandError::Recover { path, cause })
    }
}

/// A file is looked for from the working folder, and then from the script's.
fn find(path: PathBuf, folder: &Path) -> PathBuf {
    let beside_script = folder.join(&path);
    if !path.exists() && beside_script.exists() { beside_script } else { path }
}
