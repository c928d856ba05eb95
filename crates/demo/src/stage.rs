//! A world with its streaming and its look: what the window and `render` both draw.

use cuesta_mesher::Batch;
use cuesta_renderer::{Look, Pass, Shading};
use cuesta_terrain::Terrain;
use cuesta_world::World;
use glam::DVec3;

use crate::cli::{Options, ViewChoice};

pub(crate) struct Stage {
    pub(crate) world: World,
    pub(crate) terrain: Terrain,
    pub(crate) look: Look,
    /// What the picture is cleared to, in sRGB.
    pub(crate) background: [u8; 3],
    pub(crate) passes: &'static [Pass],
}

impl Stage {
    /// `light` picks defaults that a software driver can draw several times a second.
    pub(crate) fn new(world: World, options: &Options, light: bool) -> anyhow::Result<Self> {
        let picture = &options.picture;
        let distance = options.world.distance.unwrap_or(if light { 320.0 } else { 1024.0 });
        let terrain = Terrain::new(&options.world.pool()?, options.world.meshing()?, distance)?;

        let mut look =
            Look::new().time(picture.time.rem_euclid(24.0) as f32).shading(match picture.view {
                ViewChoice::Shaded => Shading::Shaded,
                ViewChoice::Albedo => Shading::Albedo,
            });
        if world.bounds().is_none() {
            look = look.fog(distance as f32);
        }
        let has_sky = picture.background.is_none() && picture.view != ViewChoice::Albedo;
        let passes: &[Pass] = if has_sky { &Pass::ALL } else { &[Pass::Opaque, Pass::Translucent] };
        Ok(Self {
            world,
            terrain,
            look,
            background: picture.background.unwrap_or_default(),
            passes,
        })
    }

    pub(crate) fn update(&mut self, eye: DVec3) -> anyhow::Result<Vec<Batch>> {
        Ok(self.terrain.update(&mut self.world, eye)?)
    }
}
