//! A SOURCE on the command line, as a recipe for a world, and a good view of that.

mod map;
pub(crate) mod minecraft;
mod view;
mod visit;

use std::path::Path;

use anyhow::bail;
use cuesta_formats::{BlockPack, Heightmap, Recipe, Source, VoxScene};
use cuesta_world::Edges;

use self::minecraft::Minecraft;
pub(crate) use self::view::{Pose, good_view};
use crate::cli::{EdgesChoice, Options, conversion};

/// What a source is opened for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// To be looked at, so a map may be given better proportions, and a large scene is streamed.
    View,
    /// For a command whose coordinates scripts rely on.
    Script,
}

/// What to say of a file whose extension is none that is known.
pub(crate) fn known_files(path: &Path) -> String {
    format!(
        "a .vox file, a .cuesta world, a Minecraft world or schematic, or a heightmap (.{}, or one of those in a .zip or .gz); \
         other elevation files can be converted by `{}`",
        Heightmap::EXTENSIONS.join(", ."),
        conversion(path)
    )
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub(crate) fn edges(options: &Options) -> Edges {
    if options.world.edges == EdgesChoice::Closed { Edges::Closed } else { Edges::Open }
}

pub(crate) fn pack(options: &Options) -> anyhow::Result<Option<BlockPack>> {
    Ok(options.world.blocks.as_ref().map(BlockPack::open).transpose()?)
}

/// The recipe of any source but a saved world.
pub(crate) fn recipe(name: &Path, options: &Options, purpose: Purpose) -> anyhow::Result<Recipe> {
    let source = match name.to_str().map(str::to_lowercase).as_deref() {
        Some("hills") => Source::Hills(options.world.seed, Default::default()),
        Some("isles") => Source::Isles(options.world.seed),
        Some("blockland") => Source::Blockland(options.world.seed),
        Some("ground") => Source::Board([options.world.cells; 2]),
        _ if has_extension(name, "vox") => Source::Vox(VoxScene::read_file(name)?.into()),
        _ if let Some(files) = Minecraft::open(name, options)? => {
            Source::Import(files.into_import())
        }
        _ if Heightmap::is_heightmap(name) => map::source(name, options, purpose)?,
        _ => bail!(
            "{}: not a source; give hills, isles, ground, blockland, {}",
            name.display(),
            known_files(name)
        ),
    };
    let mut recipe = Recipe::new(source);
    (recipe.edges, recipe.cell_size, recipe.pack) =
        (edges(options), options.world.cell_size, pack(options)?);
    recipe.streams_scene = purpose == Purpose::View;
    Ok(recipe)
}
