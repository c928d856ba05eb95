//! Opening a saved world.

use std::{
    path::Path,
    sync::{Arc, atomic::AtomicBool},
};

use cuesta_formats::{BlockPack, Recipe, WorldFile};
use cuesta_ground::{GroundError, Layout};
use cuesta_mesher::Simd;
use cuesta_world::World;

use super::{Document, DocumentError, DocumentFile, world_of};

/// How to open a saved world as a [`Document`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct OpenOptions {
    read_only: bool,
    snapshot: bool,
    streams_scene: bool,
    simd: Option<Simd>,
    pack: Option<BlockPack>,
}

impl OpenOptions {
    /// For writing, with the stored block pack and the fastest kernels.
    pub fn new() -> Self {
        Self::default()
    }

    /// Never writes the file, which may be open for writing elsewhere. Edits can still be made, and
    /// [saved under another name](Document::save_as).
    pub fn read_only(self, read_only: bool) -> Self {
        Self { read_only, ..self }
    }

    /// Makes every read see the same save until [`Document::end_snapshot`], as an export from a read-only
    /// document needs. A writer's saves wait meanwhile, so end it soon.
    pub fn snapshot(self, snapshot: bool) -> Self {
        Self { snapshot, ..self }
    }

    /// Makes the chunks of a large `.vox` scene only as they are loaded: see [`Recipe::streams_scene`].
    pub fn streams_scene(self, streams_scene: bool) -> Self {
        Self { streams_scene, ..self }
    }

    /// Which kernels the recipe's generator runs.
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd: Some(simd), ..self }
    }

    /// A block pack in place of the recipe's. The next save keeps it.
    pub fn pack(self, pack: BlockPack) -> Self {
        Self { pack: Some(pack), ..self }
    }

    /// Opens a world that was made from a recipe.
    ///
    /// # Errors
    /// If the file is not a world with a recipe, or is to be written and is open for writing elsewhere.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Document, DocumentError> {
        self.open_file(path.as_ref(), |file| {
            let mut recipe = Recipe::open(file.clone())?;
            recipe.pack = self.pack.clone().or(recipe.pack);
            recipe.streams_scene = self.streams_scene;
            let mut world = world_of(&recipe, self.simd.unwrap_or_else(Simd::detect))?;
            world.attach(file.clone()).map_err(DocumentError::Edits)?;
            let layout = recipe.layout().map_err(GroundError::from)?;
            Ok(Document {
                recipe: Some(recipe),
                has_new_pack: Arc::new(AtomicBool::new(self.pack.is_some())),
                ..Document::from_world(world, layout)?
            })
        })
    }

    /// Lays a file's edits over the host's own world. That must be as it was given to
    /// [`Document::from_world`], with no edits yet and the same layout. There is no recipe, so the
    /// kernels and the pack of these options are not used.
    ///
    /// # Errors
    /// If the file is not a world, is open for writing elsewhere, or names another generator.
    pub fn open_over(
        &self,
        path: impl AsRef<Path>,
        mut world: World,
        layout: Layout,
    ) -> Result<Document, DocumentError> {
        self.open_file(path.as_ref(), |file| {
            world.attach(file.clone()).map_err(DocumentError::Edits)?;
            Document::from_world(world, layout)
        })
    }

    fn open_file(
        &self,
        path: &Path,
        read: impl FnOnce(&Arc<DocumentFile>) -> Result<Document, DocumentError>,
    ) -> Result<Document, DocumentError> {
        let file =
            if self.read_only { WorldFile::open_read_only(path)? } else { WorldFile::open(path)? };
        let in_file = |cause| DocumentError::Open { path: path.to_owned(), cause: Box::new(cause) };
        // A writer may be saving meanwhile.
        file.begin_snapshot().map_err(|error| in_file(error.into()))?;
        let file = DocumentFile::new(file);
        let mut document = read(&file).map_err(in_file)?;
        document.file = Some(file);
        document.is_read_only = self.read_only;
        if !self.snapshot {
            document.end_snapshot();
        }
        Ok(document)
    }
}
