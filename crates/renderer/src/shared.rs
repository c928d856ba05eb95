//! The Rust side of the shaders' `view.wgsl`.

use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ViewData {
    pub(crate) to_clip: [f32; 16],
    pub(crate) from_clip: [f32; 16],
    pub(crate) eye: [f32; 3],
    pub(crate) pixel: f32,
    pub(crate) to_sun: [f32; 3],
    pub(crate) fog_end: f32,
    pub(crate) sunlight: [f32; 3],
    pub(crate) haze: f32,
    pub(crate) zenith: [f32; 3],
    pub(crate) far_depth: f32,
    pub(crate) horizon: [f32; 3],
    pub(crate) flags: u32,
    pub(crate) block: [i32; 3],
    pub(crate) altitude: f32,
    pub(crate) outline: [f32; 4],
    pub(crate) marker: [f32; 4],
}

pub(crate) const ALBEDO: u32 = 1;
pub(crate) const ENCODE_SRGB: u32 = 2;
pub(crate) const ORTHOGRAPHIC: u32 = 4;
pub(crate) const WIREFRAME: u32 = 8;
pub(crate) const LEVELS: u32 = 16;
pub(crate) const PERIOD: i32 = 512;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct BlockData {
    pub(crate) color: [u8; 4],
    pub(crate) flags: u32,
    pub(crate) faces: [u32; 6],
}

pub(crate) const GLOWS: u32 = 1;
pub(crate) const LIQUID: u32 = 2;
pub(crate) const TEXTURED: u32 = 4;

#[cfg(test)]
mod tests {
    use cuesta_shaders::VIEW_SOURCE;

    use super::*;

    fn assert_layout(name: &str, size: usize, fields: &[(&str, usize)]) {
        let module = naga::front::wgsl::parse_str(VIEW_SOURCE).unwrap();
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
        ($($constant:ident)*) => {$(
            let line = format!("const {} = {}", stringify!($constant), $constant);
            assert!(VIEW_SOURCE.lines().any(|l| l.trim_end_matches([';', 'u']) == line), "{line}");
        )*};
    }

    #[test]
    fn rust_and_the_shaders_agree_on_every_field_and_constant() {
        assert_same!("View", ViewData: to_clip from_clip eye pixel to_sun fog_end sunlight haze
            zenith far_depth horizon flags block altitude outline marker);
        assert_same!("Block", BlockData: color flags faces);
        assert_same!(ALBEDO ENCODE_SRGB ORTHOGRAPHIC WIREFRAME LEVELS PERIOD GLOWS LIQUID TEXTURED);
    }
}
