//! A world with its streaming and its look: what the window and `render` both draw.

use cuesta_mesher::Batch;
use cuesta_renderer::{Look, Pass, Shading};
use cuesta_terrain::{Quadtree, Terrain};
use cuesta_world::World;
use glam::{DVec3, IVec3, Vec3Swizzles};

use crate::cli::{DISTANCE, Options, PictureOptions, ViewChoice};

pub(crate) struct Stage {
    pub(crate) world: World,
    pub(crate) terrain: Terrain,
    pub(crate) look: Look,
    /// What the picture is cleared to, in sRGB.
    pub(crate) background: [u8; 3],
    pub(crate) passes: &'static [Pass],
}

impl Stage {
    /// `light` picks defaults that a software driver can draw a few times a second.
    pub(crate) fn new(
        world: World,
        eye: DVec3,
        options: &Options,
        light: bool,
    ) -> anyhow::Result<Self> {
        // By default, the far corner of a map is in view and clear of the fog.
        let far_corner = world.bounds().map_or(0.0, |bounds| {
            let [low, high] = [bounds.min(), bounds.max()]
                .map(|corner| (IVec3::from(corner).as_dvec3() - eye).xz().abs());
            low.max(high).length()
        });
        let distance = options
            .world
            .distance
            .unwrap_or((2.0 * far_corner).clamp(DISTANCE, Quadtree::MAX_DISTANCE));
        let mut settings = options.world.terrain()?.distance(distance);
        if light && options.world.detail.is_none() {
            settings = settings.detail(1.25);
        }
        let terrain = Terrain::new(&world, &options.world.pool()?, settings)?;

        let picture = &options.picture;
        let mut look = Look::new().time(picture.time.rem_euclid(24.0) as f32);
        if world.generator().is_some_and(|generator| generator.far().is_some()) {
            look = look.fog(distance as f32);
        }
        let mut stage = Self {
            world,
            terrain,
            look,
            background: picture.background.unwrap_or_default(),
            passes: &[],
        };
        stage.set_view(picture.view, picture);
        Ok(stage)
    }

    pub(crate) fn set_view(&mut self, view: ViewChoice, picture: &PictureOptions) {
        let (shading, has_sky) = match view {
            ViewChoice::Shaded => (Shading::Shaded, true),
            ViewChoice::Albedo => (Shading::Albedo, false),
            ViewChoice::Wireframe => (Shading::Wireframe, false),
            ViewChoice::Levels => (Shading::Levels, true),
        };
        self.look = self.look.shading(shading);
        self.passes = if has_sky && picture.background.is_none() {
            &Pass::ALL
        } else {
            &[Pass::Opaque, Pass::Translucent]
        };
    }

    pub(crate) fn update(&mut self, viewer: DVec3) -> anyhow::Result<Vec<Batch>> {
        Ok(self.terrain.update(&mut self.world, &[viewer])?)
    }
}
