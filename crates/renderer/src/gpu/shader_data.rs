//! The Rust side of the shaders' `view.wgsl`.

use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ViewData {
    pub(crate) to_clip: [f32; 16],
    pub(crate) from_clip: [f32; 16],
    pub(crate) eye: [f32; 3],
    pub(crate) pixel: f32,
    pub(crate) camera: [i32; 3],
    pub(crate) flags: u32,
    pub(crate) outline: [f32; 4],
    pub(crate) marker: [f32; 4],
    pub(crate) ahead: [f32; 3],
    pub(crate) seconds: f32,
    pub(crate) size: [u32; 2],
    pub(crate) samples: u32,
    pub(crate) parts: u32,
    pub(crate) clusters: u32,
    pub(crate) pyramid: u32,
    pub(crate) far_depth: f32,
    pub(crate) spare: u32,
    pub(crate) overlay: [f32; 4],
    pub(crate) overlay_bounds: [f32; 4],
    pub(crate) overlay_lines: Lines,
    pub(crate) box_lines: Lines,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Lines {
    pub(crate) color: [f32; 4],
    pub(crate) border: f32,
    pub(crate) inner: f32,
    pub(crate) per_cell: f32,
    pub(crate) spare: f32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PartData {
    pub(crate) origin: [i32; 3],
    pub(crate) level: u32,
    pub(crate) first_cluster: u32,
    pub(crate) clusters: u32,
    pub(crate) first: u32,
    pub(crate) count: u32,
    pub(crate) stride: u32,
    pub(crate) bucket: u32,
    pub(crate) tie: u32,
    pub(crate) middle: i32,
    pub(crate) light: u32,
    pub(crate) spare: [u32; 3],
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ClusterData {
    pub(crate) part: u32,
    pub(crate) columns: [u8; 4],
    pub(crate) bottom: i32,
    pub(crate) top: i32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Push {
    pub(crate) origin: [i32; 3],
    pub(crate) first: u32,
    pub(crate) count: u32,
    pub(crate) output: u32,
    pub(crate) kinds: u32,
    pub(crate) stages: u32,
    pub(crate) share: f32,
    pub(crate) beyond: f32,
    pub(crate) spare: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct BlockData {
    pub(crate) color: [u8; 4],
    pub(crate) flags: u32,
    pub(crate) faces: [u32; 6],
}

macro_rules! constants {
    ($($name:ident = $value:expr,)*) => {
        $(pub(crate) const $name: u32 = $value;)*
        #[cfg(test)]
        const CONSTANTS: &[(&str, u32)] = &[$((stringify!($name), $name)),*];
    };
}

constants! {
    ALBEDO = 1, OVERLAY = 2, ORTHOGRAPHIC = 4, WIREFRAME = 8, LEVELS = 16,
    GLOWS = 1, LIQUID = 2, TEXTURED = 4, THIN = 16,
    CLUSTER = 64, PAGES = 16, STRIP_INDICES = 6 << 14, GROUP = 64, MARKS = 256,
    WORK_COUNTERS = 5 * 8 * PAGES, WORK_PARTS = WORK_COUNTERS + 4,
    ENCODE_SRGB = 1, LINEAR_HDR = 2, UNSIGNED_NORMALS = 4,
    BY_FRUSTUM = 1, BY_FACING = 2, BY_OCCLUSION = 4,
}

#[cfg(test)]
mod tests {
    use cuesta_shaders::VIEW_SOURCE;

    use super::*;

    fn assert_layout(name: &str, size: usize, fields: &[(&str, usize)]) {
        let module =
            naga::front::wgsl::parse_str(&[VIEW_SOURCE, crate::Lighting::WGSL].concat()).unwrap();
        let (_, found) = module.types.iter().find(|t| t.1.name.as_deref() == Some(name)).unwrap();
        let naga::TypeInner::Struct { members, span } = &found.inner else {
            panic!("not a struct")
        };
        let theirs: Vec<_> =
            members.iter().map(|m| (m.name.as_deref().unwrap(), m.offset as usize)).collect();
        assert_eq!((theirs.as_slice(), *span as usize), (fields, size));
    }

    macro_rules! assert_same {
        ($name:literal, $type:ty: $($field:ident)*) => {
            let fields = [$((stringify!($field), std::mem::offset_of!($type, $field))),*];
            assert_layout($name, size_of::<$type>(), &fields);
        };
    }

    #[test]
    fn rust_and_the_shaders_agree_on_every_field_and_constant() {
        assert_same!("View", ViewData: to_clip from_clip eye pixel camera flags outline marker ahead seconds size samples
            parts clusters pyramid far_depth spare overlay overlay_bounds overlay_lines box_lines);
        assert_same!("Lines", Lines: color border inner per_cell spare);
        assert_same!("Block", BlockData: color flags faces);
        assert_same!("Part", PartData: origin level first_cluster clusters first count stride bucket
            tie middle light spare);
        assert_same!("Cluster", ClusterData: part columns bottom top);
        assert_same!("Push", Push: origin first count output kinds stages share beyond);
        assert_same!("Lighting", crate::Lighting: to_shadow to_sun fog_end sunlight haze zenith altitude
            horizon submerged glow night sun cascades shadow_texel spare padding);
        let first_translucent = ("FIRST_TRANSLUCENT", crate::clusters::Kind::FarTranslucent as u32);
        for (name, value) in CONSTANTS.iter().chain([&first_translucent]) {
            assert!(VIEW_SOURCE.contains(&format!("const {name} = {value}u;")), "{name}");
        }
    }
}
