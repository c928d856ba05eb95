//! An open world with its buildings, what it was made from, and its file if it has one.

use std::{
    collections::HashSet,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::Context;
use cuesta_formats::{BlockPack, Recipe, Source, WorldFile};
use cuesta_ground::Ground;
use cuesta_mesher::Simd;
use cuesta_world::{Edges, EditError, World};
use glam::DVec3;

use crate::{
    cli::Options,
    home::Home,
    output::note,
    source::{self, Pose, has_extension},
};

/// The note that has the last view, as JSON: `[eye, target]`.
const CAMERA: &str = "camera";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Read,
    Write,
}

pub(crate) struct Document {
    pub(crate) recipe: Recipe,
    pub(crate) world: World,
    pub(crate) ground: Ground,
    pub(crate) file: Option<Arc<Home>>,
    name: String,
    /// Whether the file has an older pack than the recipe. The save that writes this one clears it.
    has_new_pack: Arc<AtomicBool>,
    reported: HashSet<String>,
}

impl Document {
    pub(crate) fn open(name: &Path, options: &Options, access: Access) -> anyhow::Result<Self> {
        match has_extension(name, "cuesta") {
            true => Self::open_saved(name, source::pack(options)?, options, access),
            false => Self::new(source::recipe(name, options)?, None, name, options.world.simd()?),
        }
    }

    /// Opens what the command line did not name. `--blocks` was not meant to replace its stored pack.
    pub(crate) fn open_next(name: &Path, options: &Options) -> anyhow::Result<Self> {
        match has_extension(name, "cuesta") {
            true => Self::open_saved(name, None, options, Access::Write),
            false => Self::open(name, options, Access::Write),
        }
    }

    fn open_saved(
        name: &Path,
        pack: Option<BlockPack>,
        options: &Options,
        access: Access,
    ) -> anyhow::Result<Self> {
        let file = if access == Access::Write {
            WorldFile::open(name)
        } else {
            WorldFile::open_read_only(name)
        }?;
        // A writer may be saving meanwhile.
        file.begin_snapshot().with_context(|| name.display().to_string())?;
        let mut recipe = Recipe::read(&file).with_context(|| name.display().to_string())?;
        let has_new_pack = Arc::new(pack.is_some().into());
        recipe.pack = pack.or(recipe.pack);
        Ok(Self {
            has_new_pack,
            ..Self::new(recipe, Some(Home::new(file)), name, options.world.simd()?)?
        })
    }

    pub(crate) fn new(
        recipe: Recipe,
        file: Option<Arc<Home>>,
        name: &Path,
        simd: Simd,
    ) -> anyhow::Result<Self> {
        let name = name.display().to_string();
        let open = || -> anyhow::Result<_> {
            let mut world = recipe.world(simd)?;
            if let Some(file) = &file {
                world.attach(file.clone()).context("it cannot be opened")?;
            }
            Ok((Ground::new(&world, recipe.layout()?)?, world))
        };
        let (ground, world) = open().with_context(|| name.clone())?;
        Ok(Self {
            recipe,
            world,
            ground,
            file,
            name,
            has_new_pack: Arc::default(),
            reported: HashSet::new(),
        })
    }

    /// Lets a writer of the same file save again, once all that is needed has been read.
    pub(crate) fn end_snapshot(&self) {
        self.file.iter().for_each(|home| home.file().end_snapshot());
    }

    pub(crate) fn is_board(&self) -> bool {
        matches!(self.recipe.source, Source::Board(_))
    }

    /// The view that the options ask for, or else the saved one, or else a good one.
    pub(crate) fn pose(&self, options: &Options) -> anyhow::Result<Pose> {
        let saved = match self.world.note(CAMERA) {
            Ok(json) => json.and_then(|json| serde_json::from_slice(&json).ok()),
            Err(error) if error.is_transient() => return Err(error.into()),
            Err(error) => {
                note(&format!("{}: its saved view is damaged: {error}", self.name));
                None
            }
        };
        let Pose { eye, mut target } =
            match (options.picture.eye.zip(options.picture.target), saved) {
                (Some((eye, target)), _) => Pose { eye, target },
                (_, Some::<[[f64; 3]; 2]>([eye, target])) => {
                    Pose { eye: eye.into(), target: target.into() }
                }
                _ => source::good_view(&self.recipe, &self.world, options)?,
            };
        // On endless land, an eye given alone keeps the direction of the view.
        if self.world.bounds().is_none() {
            target += options.picture.eye.map_or(DVec3::ZERO, |given| given - eye);
        }
        Ok(Pose {
            eye: options.picture.eye.unwrap_or(eye),
            target: options.picture.target.unwrap_or(target),
        })
    }

    /// The next save has this view.
    pub(crate) fn keep_pose(&mut self, Pose { eye, target }: Pose) {
        if self.file.is_some() {
            let json = serde_json::json!([eye.to_array(), target.to_array()]).to_string();
            self.world.pin_note(CAMERA, Some(json.as_bytes()));
        }
    }

    pub(crate) fn undo(&mut self) -> Result<bool, EditError> {
        let undone = self.world.try_undo();
        self.ground.follow(&self.world);
        undone
    }

    pub(crate) fn redo(&mut self) -> Result<bool, EditError> {
        let redone = self.world.try_redo();
        self.ground.follow(&self.world);
        redone
    }

    pub(crate) fn set_pack(&mut self, pack: BlockPack, simd: Simd) -> anyhow::Result<()> {
        let mut recipe = self.recipe.clone();
        recipe.pack = Some(pack);
        recipe.restyle(&mut self.world, simd)?;
        self.recipe = recipe;
        self.has_new_pack = Arc::new(true.into());
        Ok(())
    }

    /// Gives the world a new file, with a copy of its old one if it has one. The next save writes its
    /// edits there.
    pub(crate) fn create_file(&mut self, path: &Path) -> anyhow::Result<()> {
        let name = path.display().to_string();
        anyhow::ensure!(has_extension(path, "cuesta"), "{name}: name a world *.cuesta");
        anyhow::ensure!(
            self.file.is_some() || !self.is_board() || self.recipe.edges != Edges::Closed,
            "{name}: nothing could ever be built on a board with closed edges; leave out --edges"
        );
        WorldFile::create(path, &self.recipe)?;
        let file = WorldFile::open(path)?;
        if let Some(home) = &self.file {
            let moved = home.move_to(file).inspect_err(|_| drop(std::fs::remove_file(path)));
            moved.with_context(|| format!("{}: it could not be copied to {name}", self.name))?;
        } else {
            let home = Home::new(file);
            self.world.attach(home.clone())?;
            self.file = Some(home);
            self.has_new_pack = Arc::default();
        }
        self.name = name;
        Ok(())
    }

    /// All that is unsaved now, as a job for any thread.
    pub(crate) fn save(
        &mut self,
    ) -> anyhow::Result<impl FnOnce() -> anyhow::Result<()> + Send + use<>> {
        let both = self.file.clone().zip(self.world.save());
        let (file, save) = both.context("this world has no file; make one with `cuesta new`")?;
        let is_new = self.has_new_pack.clone();
        let name = self.name.clone();
        let repacked = is_new.load(Ordering::Relaxed).then(|| self.recipe.clone());
        Ok(move || {
            // The pack goes first, so that no saved block is without its look.
            let packed = repacked.map_or(Ok(()), |recipe| recipe.write_pack(&*file));
            let saved = packed.and_then(|()| {
                is_new.store(false, Ordering::Relaxed);
                save.write()
            });
            saved.with_context(|| format!("{name}: it could not be saved"))
        })
    }

    /// What has been found damaged since the last call.
    pub(crate) fn new_damage(&mut self) -> Vec<String> {
        let chunks = self.world.damage().map(|damage| damage.to_string());
        let all = chunks.chain(self.ground.damage().map(|damage| damage.to_string()));
        all.filter(|text| self.reported.insert(text.clone()))
            .map(|text| format!("{}: {text}", self.name))
            .collect()
    }

    pub(crate) fn note_damage(&mut self) {
        self.new_damage().iter().for_each(|text| note(text));
    }
}
