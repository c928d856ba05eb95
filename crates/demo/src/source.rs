//! A SOURCE on the command line, as a recipe for a world, and a good view of that.

use std::path::Path;

use anyhow::bail;
use cuesta_formats::{BlockPack, Heightmap, Recipe, Source, VoxScene};
use cuesta_terrain::{Hills, fine_view};
use cuesta_world::{BlockBox, Edges, World};
use glam::{DVec3, IVec3, dvec3};

use crate::cli::{EdgesChoice, Options, PictureOptions};

/// Where a camera is, and what it looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub(crate) eye: DVec3,
    pub(crate) target: DVec3,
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
pub(crate) fn recipe(name: &Path, options: &Options) -> anyhow::Result<Recipe> {
    let source = match name.to_str().map(str::to_lowercase).as_deref() {
        Some("hills") => Source::Hills(options.world.seed, Default::default()),
        Some("blockland") => Source::Blockland(options.world.seed),
        Some("ground") => Source::Board([options.world.cells; 2]),
        _ if has_extension(name, "vox") => Source::Vox(VoxScene::read_file(name)?.into()),
        _ if Heightmap::is_heightmap(name) => options.map.source(name)?,
        _ => bail!(
            "{}: not a source; give hills, ground, blockland, a .vox file, a heightmap or a .cuesta world",
            name.display()
        ),
    };
    let mut recipe = Recipe::new(source);
    (recipe.edges, recipe.cell_size, recipe.pack) =
        (edges(options), options.world.cell_size, pack(options)?);
    Ok(recipe)
}

pub(crate) fn good_view(
    source: Option<&Source>,
    world: &World,
    options: &Options,
) -> anyhow::Result<Pose> {
    Ok(match source {
        Some(&Source::Hills(seed, relief)) => {
            let (eye, target) =
                fine_view(&Hills::with_relief(seed, relief, options.world.simd()?)?);
            Pose { eye, target }
        }
        _ => overview(world.bounds().unwrap_or(BlockBox::new([0; 3], [0; 3])), &options.picture),
    })
}

/// Looks down on a box from its front right, from as near as shows all of it.
fn overview(bounds: BlockBox, picture: &PictureOptions) -> Pose {
    let low = IVec3::from(bounds.min()).as_dvec3();
    let high = IVec3::from(bounds.max()).as_dvec3() + 1.0;
    let target = low.midpoint(high);
    let half = (high - low) / 2.0;
    let back = dvec3(0.55, 0.5, 0.8).normalize();
    let right = DVec3::Y.cross(back).normalize();
    let [width, height] = picture.size.unwrap_or([16, 9]).map(f64::from);
    let tan = (f64::from(picture.fov) / 2.0).to_radians().tan() * 0.92;
    let needs = |corner: DVec3| {
        let across = corner.dot(right).abs() * height / width;
        corner.dot(back) + across.max(corner.dot(back.cross(right)).abs()) / tan
    };
    let corners = (0..8)
        .map(|i| half * DVec3::from([1, 2, 4].map(|bit| if i & bit == 0 { -1.0 } else { 1.0 })));
    Pose { eye: target + back * corners.map(needs).fold(0.0, f64::max), target }
}
