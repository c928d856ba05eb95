//! An open world with its buildings, what it was made from, and its file if it has one.

mod error;
mod file;
mod hand;
mod minecraft;
mod open;
mod rescue;
mod save;
mod switch;

use std::{
    collections::HashSet,
    fmt,
    path::Path,
    sync::{Arc, atomic::AtomicBool},
};

use cuesta_formats::{BlockPack, Recipe};
use cuesta_ground::{Ground, GroundError, Layout};
use cuesta_mesher::Simd;
use cuesta_minecraft::Resources;
use cuesta_world::{EditError, Ticks, World};

pub use self::{error::DocumentError, file::DocumentFile, open::OpenOptions, rescue::Rescue};

/// A world, the buildings on it, and the file that both are saved in, if there is one.
///
/// Edit through the fields, or [run commands](Document::run). Undo through the document, so that
/// the ground keeps up. Dropping a document does not save it.
pub struct Document {
    /// The blocks. The document's file is this world's store, so do not put another world here.
    pub world: World,
    /// The buildings.
    pub ground: Ground,
    /// The [standard rules](Ticks::standard), and what is due, which is saved with the rest. It follows the world
    /// from its first use or the first command on, and nothing moves unless it is updated.
    pub ticks: Ticks,
    recipe: Option<Recipe>,
    file: Option<Arc<DocumentFile>>,
    is_read_only: bool,
    /// Whether the file has an older pack than the recipe. The save that writes this one clears it.
    has_new_pack: Arc<AtomicBool>,
    reported_damage: HashSet<String>,
    resources: Resources,
}

impl Document {
    /// Opens a saved world to be changed. [`OpenOptions`] has the other ways to open one.
    ///
    /// # Errors
    /// If the file is not a world with a recipe, or is open for writing elsewhere.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, DocumentError> {
        OpenOptions::new().open(path)
    }

    /// A new world of one of Cuesta's sources, with the [extra blocks](cuesta_world::Registry::add_extras). It has no file until [`Document::save_as`].
    ///
    /// # Errors
    /// If a setting is out of range, or a model is damaged.
    pub fn from_recipe(recipe: Recipe, simd: Simd) -> Result<Self, DocumentError> {
        let world = world_of(&recipe, simd)?;
        let layout = recipe.layout().map_err(GroundError::from)?;
        Ok(Self { recipe: Some(recipe), ..Self::from_world(world, layout)? })
    }

    /// The host's own world, which must have no store. Its file will hold the edits and no recipe, so
    /// that is opened with [`OpenOptions::open_over`].
    ///
    /// # Errors
    /// If the world's buildings cannot be read.
    pub fn from_world(world: World, layout: Layout) -> Result<Self, DocumentError> {
        Ok(Self {
            ground: Ground::new(&world, layout)?,
            ticks: Ticks::standard(world.registry()),
            world,
            recipe: None,
            file: None,
            is_read_only: false,
            has_new_pack: Arc::default(),
            reported_damage: HashSet::new(),
            resources: Resources::built_in(),
        })
    }

    /// What the world was made from, unless it is the host's own.
    pub fn recipe(&self) -> Option<&Recipe> {
        self.recipe.as_ref()
    }

    /// Where it is saved.
    pub fn file(&self) -> Option<&Arc<DocumentFile>> {
        self.file.as_ref()
    }

    /// Whether it has a file that it may save to.
    pub fn can_save(&self) -> bool {
        self.file.is_some() && !self.is_read_only
    }

    /// Ends a [snapshot](OpenOptions::snapshot), so that a writer of the same file can save again.
    pub fn end_snapshot(&self) {
        if let Some(file) = &self.file {
            file.current().end_snapshot();
        }
    }

    /// Takes back the last edit, of blocks or of buildings. Returns whether there was one.
    ///
    /// # Errors
    /// As [`World::try_undo`].
    pub fn undo(&mut self) -> Result<bool, EditError> {
        let undone = self.world.try_undo();
        self.ground.follow(&self.world);
        undone
    }

    /// Makes the last undone edit again. Returns whether there was one.
    ///
    /// # Errors
    /// As [`World::try_redo`].
    pub fn redo(&mut self) -> Result<bool, EditError> {
        let redone = self.world.try_redo();
        self.ground.follow(&self.world);
        redone
    }

    /// Replaces the recipe's block pack, and the next save keeps it. Blocks may now be of other kinds, so
    /// [mesh the world again](crate::Engine::restream).
    ///
    /// # Errors
    /// If there is no recipe, or no room for the new blocks.
    pub fn set_pack(&mut self, pack: BlockPack, simd: Simd) -> Result<(), DocumentError> {
        let mut recipe = self.recipe.clone().ok_or(DocumentError::NoRecipe)?;
        recipe.pack = Some(pack);
        recipe.restyle(&mut self.world, simd)?;
        add_extras(&mut self.world);
        self.recipe = Some(recipe);
        self.has_new_pack = Arc::new(AtomicBool::new(true));
        Ok(())
    }

    /// A message for each chunk or building that has been found damaged since the last call.
    pub fn take_damage_reports(&mut self) -> Vec<String> {
        let chunks = self.world.damage().map(|damage| damage.to_string());
        let buildings = self.ground.damage().map(|damage| damage.to_string());
        let mut reports = Vec::new();
        for text in chunks.chain(buildings) {
            if self.reported_damage.insert(text.clone()) {
                reports.push(match &self.file {
                    Some(file) => format!("{}: {text}", file.path().display()),
                    None => text,
                });
            }
        }
        reports
    }
}

fn world_of(recipe: &Recipe, simd: Simd) -> Result<World, DocumentError> {
    let mut world = recipe.world(simd)?;
    add_extras(&mut world);
    Ok(world)
}

/// A pack that leaves no room for them still works, without them.
fn add_extras(world: &mut World) {
    if let Err(error) = world.registry_mut().add_extras() {
        tracing::warn!(%error, "there are no fences, doors or other extra blocks");
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document").field("file", &self.file).finish_non_exhaustive()
    }
}
