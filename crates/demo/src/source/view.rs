//! A good first view of a source.

use cuesta_formats::{MapSource, Source};
use cuesta_terrain::{Hills, Isles, fine_view};
use cuesta_world::{BlockBox, BlockId, World};
use glam::{DVec2, DVec3, IVec3, dvec2, dvec3};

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
        _ if is_free && let Some(pose) = close_up(world, picture) => pose,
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

/// The same for the blocks of a small model, which seldom reach the corners of their box.
fn close_up(world: &World, picture: &PictureOptions) -> Option<Pose> {
    const MOST_CHUNKS: usize = 64;
    if world.generator().is_some() || world.chunks().count() > MOST_CHUNKS {
        return None;
    }
    let back = dvec3(0.55, 0.62, 0.8).normalize();
    let right = DVec3::Y.cross(back).normalize();
    let up = back.cross(right);
    let [width, height] = picture.size.unwrap_or([16, 9]).map(f64::from);
    let tangents =
        dvec2(width / height, 1.0) * (f64::from(picture.fov) / 2.0).to_radians().tan() * 0.82;

    // Each side of the frustum is slid inwards until it touches a block.
    let bounds = world.bounds()?;
    let middle =
        (IVec3::from(bounds.min()).as_dvec3() + 1.0).midpoint(IVec3::from(bounds.max()).as_dvec3());
    let mut sides = [DVec2::NEG_INFINITY; 2];
    for (pos, chunk) in world.chunks() {
        let origin = IVec3::from(pos.origin()).as_dvec3() - middle + 0.5;
        for (local, _) in chunk.blocks().filter(|&(_, block)| block != BlockId::AIR) {
            let point = origin + DVec3::from(local.to_array().map(f64::from));
            let across = dvec2(point.dot(right), point.dot(up));
            let spread = tangents * (point.dot(back) + 0.87) + 0.87;
            sides = [sides[0].max(spread + across), sides[1].max(spread - across)];
        }
    }
    let shift = (sides[0] - sides[1]) / 2.0;
    let distance = ((sides[0] + sides[1]) / (2.0 * tangents)).max_element();
    let target = middle + right * shift.x + up * shift.y;
    (distance >= 1.0).then(|| Pose { eye: target + back * distance, target })
}
