//! The colours that a far tile is drawn in. A column is a pixel or two wide, so hard contrast between its
//! faces and their neighbours does not read as shape:
//!
//! - The risers of a slope beat against the pixels, as moiré. Each takes some of the colour of its tread.
//! - Snow on rock breaks up into rectangles. Along its edges, each face takes some of the colours round it.

use cuesta_layout::far_quad::{BLUE, GREEN, RED};
use cuesta_world::{
    Face,
    glam::{IVec2, Vec3},
};

use crate::{FarQuad, lod::pack_color};

/// The share of its tread's colour in a riser that is at most a column tall. One of three columns has none.
const TREAD_SHARE: f32 = 0.7;
/// The share of the colours round it in a face at the edge of snow.
const FEATHER_SHARE: f32 = 0.85;
/// A grey is snow if it is lighter than this.
const SNOW: f32 = 175.0;

/// The top of a column.
#[derive(Clone, Copy)]
struct Tread {
    y: u32,
    color: Vec3,
}

/// The treads of a tile, row by row. A column with several has its last.
struct Treads {
    treads: Vec<Option<Tread>>,
    spacing: u32,
}

fn color_of(quad: FarQuad) -> Vec3 {
    Vec3::from(quad.color().map(f32::from))
}

fn is_grey(color: Vec3) -> bool {
    color.max_element() - color.min_element() < 30.0
}

fn is_snow(color: Vec3) -> bool {
    color.min_element() > SNOW && is_grey(color)
}

fn with_color(quad: FarQuad, color: Vec3) -> FarQuad {
    let color = pack_color(color.to_array().map(|channel| (channel + 0.5) as u8));
    let [place, looks]: [u32; 2] = bytemuck::cast(quad);
    bytemuck::cast([place, looks & !(RED.mask() | GREEN.mask() | BLUE.mask()) | u32::from(color)])
}

impl Treads {
    fn new(quads: &[FarQuad], level: u8) -> Self {
        let mut treads = vec![None; 64 * 64];
        for &top in quads.iter().filter(|quad| quad.face() == Face::PosY) {
            let [x, z] = top.column().map(usize::from);
            treads[64 * z + x..][..top.length() as usize]
                .fill(Some(Tread { y: top.y(), color: color_of(top) }));
        }
        Self { treads, spacing: 1 << level }
    }

    /// Outside the tile it is the nearest.
    fn near(&self, quad: FarQuad, step: IVec2) -> Option<Tread> {
        let place =
            (IVec2::from(quad.column().map(i32::from)) + step).clamp(IVec2::ZERO, IVec2::splat(63));
        self.treads[(64 * place.y + place.x) as usize]
    }

    /// The colour of a wall that leads up to its column's tread.
    fn riser_color(&self, wall: FarQuad) -> Option<Vec3> {
        let tread =
            self.near(wall, IVec2::ZERO).filter(|tread| tread.y == wall.y() + wall.length())?;
        let columns = wall.length() as f32 / self.spacing as f32;
        Some(color_of(wall).lerp(tread.color, TREAD_SHARE * (1.5 - 0.5 * columns).clamp(0.0, 1.0)))
    }

    /// The mean of the grey treads round a grey face, if only some are snow. A wall looks to its foot.
    fn feathered(&self, quad: FarQuad) -> Option<Vec3> {
        let [out_x, _, out_z] = quad.face().normal();
        let steps = (0..9).map(|index| IVec2::new(index % 3 - 1, index / 3 - 1));
        let mut sum = Vec3::ZERO;
        let mut total = 0.0;
        let mut snow = 0.0;
        for step in steps.filter(|step| step.dot(IVec2::new(out_x, out_z)) >= 0) {
            let is_near = |tread: &Tread| {
                tread.y.abs_diff(quad.y()) <= 8 * self.spacing && is_grey(tread.color)
            };
            if let Some(tread) = self.near(quad, step).filter(is_near) {
                let weight = (2 - step.abs()).element_product() as f32;
                sum += weight * tread.color;
                total += weight;
                snow += weight * f32::from(is_snow(tread.color));
            }
        }
        (snow > 0.0 && snow < total).then(|| sum / total)
    }
}

/// The solid quads of a tile, as they are drawn.
pub(super) fn softened(quads: &[FarQuad], level: u8) -> Vec<FarQuad> {
    let treads = Treads::new(quads, level);
    let has_snow = level >= 2 && treads.treads.iter().flatten().any(|tread| is_snow(tread.color));
    let soften = |&quad: &FarQuad| {
        let color = match quad.face() {
            Face::PosY if has_snow && quad.length() == 1 => Some(color_of(quad)),
            Face::PosY | Face::NegY => None,
            _ => treads.riser_color(quad),
        };
        let Some(color) = color else { return quad };
        let around = if has_snow && is_grey(color) { treads.feathered(quad) } else { None };
        with_color(quad, around.map_or(color, |around| color.lerp(around, FEATHER_SHARE)))
    };
    quads.iter().map(soften).collect()
}
