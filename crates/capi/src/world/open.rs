//! From a world's settings to its document.

use std::{ffi::c_char, path::Path};

use cuesta_engine::{
    Document, OpenOptions,
    formats::{BlockPack, Heightmap, HeightmapOptions, MapSource, Recipe, Source, VoxScene},
    ground::Layout,
    mesher::Simd,
    terrain::HeightField,
    world::Registry,
};
use cuesta_minecraft::{Dimension, MinecraftWorld, Resources, Schematic};

use super::CuestaGenerator;
use crate::{
    arguments::{growable, optional_text},
    error::{CuestaStatus::CuestaErrorFile, Result, invalid},
};

/// What a world is made from. It needs a source, a generator, or both.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct CuestaWorldSettings {
    /// sizeof(CuestaWorldSettings)
    pub struct_size: usize,
    /// "hills", "isles", "blockland" or "ground"; or the path of a .cuesta world, a .vox file, a heightmap, or a
    /// Minecraft world or schematic. With a generator, it is null or a .cuesta world that was saved over that.
    pub source: *const c_char,
    /// Your own land, or null.
    pub generator: *const CuestaGenerator,
    /// The path of a block pack, or null for the default blocks alone.
    pub block_pack: *const c_char,
    /// For the built-in landscapes, and for a generator's plants.
    pub seed: u64,
    /// For an elevation file: the metres in a block. With 0, each sample and each unit of height is a block.
    pub block_size: f64,
    /// The threads that generate and mesh. With 0, it goes by the number of cores.
    pub workers: u32,
    /// If not 0, a .cuesta world is never written, and may be open elsewhere.
    pub read_only: u32,
}

fn has_extension(path: &str, extension: &str) -> bool {
    Path::new(path).extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

impl CuestaWorldSettings {
    /// # Safety
    /// Its pointers are as the header says.
    pub(super) unsafe fn open(&self) -> Result<Document> {
        // SAFETY: the caller's promise.
        let (source, pack) = unsafe {
            (optional_text(self.source, "source")?, optional_text(self.block_pack, "block_pack")?)
        };
        let pack = pack.map(BlockPack::open).transpose()?;
        let options = OpenOptions::new().read_only(self.read_only != 0).streams_scene(true);
        if !self.generator.is_null() {
            // SAFETY: the caller's promise.
            return unsafe { self.open_generated(source, pack, &options) };
        }
        let source = source.ok_or_else(|| invalid("`source` and `generator` are both null"))?;
        if has_extension(source, "cuesta") {
            return Ok(pack.into_iter().fold(options, OpenOptions::pack).open(source)?);
        }
        let mut recipe = Recipe::new(self.source_named(source)?);
        recipe.pack = pack;
        recipe.streams_scene = true;
        Document::from_recipe(recipe, Simd::detect())
            .map_err(|error| CuestaErrorFile.because(format!("{source}: {error}")))
    }

    /// # Safety
    /// As [`Self::open`].
    unsafe fn open_generated(
        &self,
        saved: Option<&str>,
        pack: Option<BlockPack>,
        options: &OpenOptions,
    ) -> Result<Document> {
        let mut registry = match pack {
            Some(pack) => pack.registry().map_err(|error| CuestaErrorFile.because(error))?,
            None => Registry::standard(),
        };
        registry.add_extras().map_err(invalid)?;
        // SAFETY: the caller's promise.
        let world = unsafe { growable(self.generator, "generator")?.world(registry, self.seed) }?;
        let layout = Layout::endless(4).map_err(invalid)?;
        Ok(match saved {
            Some(path) => options.open_over(path, world, layout)?,
            None => Document::from_world(world, layout)?,
        })
    }

    fn source_named(&self, name: &str) -> Result<Source> {
        let resources = Resources::built_in();
        let unreadable = |error| CuestaErrorFile.because(error);
        Ok(match name.to_lowercase().as_str() {
            "hills" => Source::Hills(self.seed, Default::default()),
            "isles" => Source::Isles(self.seed),
            "blockland" => Source::Blockland(self.seed),
            "ground" => Source::Board([64; 2]),
            _ if has_extension(name, "vox") => Source::Vox(VoxScene::read_file(name)?.into()),
            _ if Schematic::is_schematic(name) => {
                Source::Import(Schematic::open(name, &resources).map_err(unreadable)?.into())
            }
            _ => match MinecraftWorld::try_open(name, &Dimension::OVERWORLD, &resources)
                .map_err(unreadable)?
            {
                Some(world) => Source::Import(world.into()),
                None if Heightmap::is_heightmap(name) => self.heightmap(name)?,
                None => return Err(invalid(format!("{name}: it is no source that Cuesta knows"))),
            },
        })
    }

    fn heightmap(&self, path: &str) -> Result<Source> {
        let map = Heightmap::open(path, HeightmapOptions::default())?;
        let unfit = |error| invalid(format!("{path}: {error}"));
        if self.block_size == 0.0 {
            let width = map.size()[0];
            let field =
                HeightField::new(width, map.into_heights(1.0, 255.0), 1.0).map_err(unfit)?;
            return Ok(Source::Heights(field, None));
        }
        let field = map.into_field(self.block_size, 1.0).map_err(unfit)?;
        let no_metres =
            || invalid(format!("{path}: it is not in metres, so `block_size` must be 0"));
        let mut source = MapSource::new(field.ok_or_else(no_metres)?);
        source.block_size = Some(self.block_size);
        Ok(Source::Map(source))
    }
}
