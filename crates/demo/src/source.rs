//! A SOURCE on the command line, as a world and a good view of it.

use std::path::Path;

use anyhow::{Context, bail};
use cuesta_formats::{Heightmap, VoxScene};
use cuesta_terrain::{Blockland, Hills, Landscape, fine_view};
use cuesta_world::{BlockBox, Edges, Registry, World};
use glam::{DVec3, IVec3, dvec3};

use crate::cli::{EdgesChoice, Options, PictureOptions};

pub(crate) struct Source {
    pub(crate) world: World,
    pub(crate) eye: DVec3,
    pub(crate) target: DVec3,
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

impl Source {
    pub(crate) fn open(name: &Path, options: &Options) -> anyhow::Result<Self> {
        let (registry, seed, picture) =
            (Registry::standard(), options.world.seed, &options.picture);
        let mut source = match name.to_str() {
            Some("hills") => {
                let hills = Hills::new(seed, options.world.simd()?);
                let (eye, target) = fine_view(&hills);
                let world = World::generated(registry.clone(), Landscape::new(hills, &registry)?);
                // An eye given alone keeps the direction of the view.
                let target = picture.eye.unwrap_or(eye) + (target - eye);
                Self { world, eye, target }
            }
            Some("blockland") => {
                let blockland = Blockland::new(seed, &registry)?;
                Self::finite(World::generated(registry, blockland), picture)
            }
            _ if has_extension(name, "vox") => {
                let world = VoxScene::open(name)?.to_world(registry);
                Self::finite(world.with_context(|| name.display().to_string())?, picture)
            }
            _ if Heightmap::is_heightmap(name) => {
                Self::finite(options.map.world(name, registry)?, picture)
            }
            _ => bail!(
                "{}: not a source; give hills, blockland, a .vox file or a heightmap",
                name.display()
            ),
        };
        source.world = source.world.with_edges(edges(options));
        source.eye = picture.eye.unwrap_or(source.eye);
        source.target = picture.target.unwrap_or(source.target);
        Ok(source)
    }

    /// Looks down on a world from its front right, from as near as shows all of its box.
    fn finite(world: World, picture: &PictureOptions) -> Self {
        let bounds = world.bounds().unwrap_or(BlockBox::new([0; 3], [0; 3]));
        let (low, high) =
            (IVec3::from(bounds.min()).as_dvec3(), IVec3::from(bounds.max()).as_dvec3() + 1.0);
        let (target, half) = (low.midpoint(high), (high - low) / 2.0);

        let back = dvec3(0.55, 0.5, 0.8).normalize();
        let right = DVec3::Y.cross(back).normalize();
        let [width, height] = picture.size.unwrap_or([16, 9]).map(f64::from);
        let tan = (f64::from(picture.fov) / 2.0).to_radians().tan() * 0.92;
        let needs = |corner: DVec3| {
            let across = corner.dot(right).abs() * height / width;
            corner.dot(back) + across.max(corner.dot(back.cross(right)).abs()) / tan
        };
        let corners = (0..8).map(|i| {
            half * DVec3::from([1, 2, 4].map(|bit| if i & bit == 0 { -1.0 } else { 1.0 }))
        });
        Self { world, eye: target + back * corners.map(needs).fold(0.0, f64::max), target }
    }
}

pub(crate) fn edges(options: &Options) -> Edges {
    if options.world.edges == EdgesChoice::Closed { Edges::Closed } else { Edges::Open }
}
