//! A good first view of a source.

use cuesta_formats::{MapSource, Source};
use cuesta_terrain::{Hills, Isles, fine_view};
use cuesta_world::{BlockBox, World};
use glam::{DVec3, IVec3, dvec3};

use crate::cli::{Options, PictureOptions};

/// Where a camera is, and what it looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub(crate) eye: DVec3,
    pub(crate) target: DVec3,
}

pub(crate) fn good_view(
    source: Option<&Source>,
    world: &World,
    options: &Options,
) -> anyhow::Result<Pose> {
    let picture = &options.picture;
    // With one end of a view given, the other is that of the overview.
    let is_free = picture.eye.is_none() && picture.target.is_none();
    Ok(match source {
        Some(Source::Heights(field, _) | Source::Map(MapSource { field, .. })) if is_free => {
            let [width, height] = picture.size.unwrap_or([16, 9]).map(f64::from);
            let (eye, target) = field.good_view(picture.fov.into(), width / height);
            Pose { eye, target }
        }
        Some(&Source::Hills(seed, relief)) => {
            let (eye, target) =
                fine_view(&Hills::with_relief(seed, relief, options.world.simd()?)?);
            Pose { eye, target }
        }
        Some(&Source::Isles(seed)) => {
            let (eye, target) = Isles::good_view(seed, options.world.simd()?);
            Pose { eye, target }
        }
        Some(Source::Import(import)) if let Some(start) = import.start() => {
            super::visit::first_view(import, start, picture)?
        }
        _ => overview(world.bounds().unwrap_or(BlockBox::new([0; 3], [0; 3])), picture),
    })
}

/// Looks down on a box from its front right, from as near as shows all of it.
pub(super) fn overview(bounds: BlockBox, picture: &PictureOptions) -> Pose {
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
