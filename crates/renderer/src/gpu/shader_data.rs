//! The Rust twins of the structs in the shaders' `view.wgsl` and `meshlet.wgsl`, which say what
//! each field means.

use bytemuck::{Pod, Zeroable};
use cuesta_layout::meshlet;
use cuesta_mesher::internal::Meshlet;

/// A flag's bit if it is on, and otherwise 0.
pub(crate) fn flag(bit: u32, is_on: bool) -> u32 {
    if is_on { bit } else { 0 }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ViewData {
    pub(crate) to_clip: [f32; 16],
    pub(crate) from_clip: [f32; 16],
    pub(crate) previous_to_clip: [f32; 16],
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
    pub(crate) cloud_threshold: f32,
    pub(crate) mirror_y: f32,
    pub(crate) lighting_y: f32,
    pub(crate) far_depth: f32,
    pub(crate) daylight_at_eye: f32,
    pub(crate) atlas_side: f32,
    pub(crate) shadow_reads: u32,
    pub(crate) shadow_texel: f32,
    pub(crate) spare: u32,
    pub(crate) overlay: [f32; 4],
    pub(crate) overlay_bounds: [f32; 4],
    pub(crate) overlay_lines: Lines,
    pub(crate) box_lines: Lines,
    pub(crate) work: WorkLayout,
}

#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WorkLayout {
    pub(crate) submesh_slots: u32,
    pub(crate) meshlet_slots: u32,
    pub(crate) props: u32,
    pub(crate) prop_commands: u32,
    pub(crate) hidden_bits_start: u32,
    pub(crate) prop_bits_start: u32,
    pub(crate) prop_commands_start: u32,
    pub(crate) hi_z_start: u32,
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
pub(crate) struct SubmeshData {
    pub(crate) origin: [i32; 3],
    pub(crate) tag: u32,
    pub(crate) first_meshlet: u32,
    pub(crate) meshlet_count: u32,
    pub(crate) first_item: u32,
    pub(crate) item_count: u32,
    pub(crate) stride: u32,
    pub(crate) draw: u32,
    pub(crate) tie_break: u32,
    pub(crate) centre_y: i32,
    pub(crate) light: u32,
    pub(crate) small_meshlets: u32,
    pub(crate) coarse_count: u32,
    pub(crate) spare: u32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MeshletData {
    packed: [u32; 2],
    low_y: i32,
    high_y: i32,
}

impl MeshletData {
    /// `submesh` is a slot in the table of them.
    pub(crate) fn new(&Meshlet { faces, low, high }: &Meshlet, submesh: u32) -> Self {
        let byte = |column: i32| u32::from(column as u8);
        let header = meshlet::FACES.put(faces) | meshlet::SUBMESH.put(submesh);
        let bounds = meshlet::LOW_X.put(byte(low[0]))
            | meshlet::LOW_Z.put(byte(low[2]))
            | meshlet::HIGH_X.put(byte(high[0]))
            | meshlet::HIGH_Z.put(byte(high[2]));
        Self { packed: [header, bounds], low_y: low[1], high_y: high[1] }
    }
}

/// The shaders' `PropData`, and the `Instance` of `prop_instance.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PropData {
    /// Of the transform to camera-relative positions.
    pub(crate) rows: [[f32; 4]; 3],
    pub(crate) tint: [f32; 4],
    /// The camera in the model's own space, and the transform's determinant.
    pub(crate) eye: [f32; 4],
    /// Sky, red, green and blue.
    pub(crate) light: [f32; 4],
    /// Of the transform from where it is to where it was a frame ago.
    pub(crate) back_rows: [[f32; 4]; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PropCandidate {
    pub(crate) data: PropData,
    pub(crate) centre: [f32; 3],
    pub(crate) run_start: u32,
    pub(crate) half_size: [f32; 3],
    pub(crate) flags: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PropCommand {
    pub(crate) index_count: u32,
    pub(crate) vertex_offset: u32,
    pub(crate) run_start: u32,
    pub(crate) run_end: u32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Push {
    pub(crate) origin: [i32; 3],
    pub(crate) first: u32,
    pub(crate) count: u32,
    pub(crate) output: u32,
    pub(crate) cell_bits: u32,
    pub(crate) kinds: u32,
    pub(crate) region: [f32; 4],
    pub(crate) tests: u32,
    pub(crate) plain_kinds: u32,
    pub(crate) per_vertex_pixels: f32,
    pub(crate) coarse_pixels: f32,
    pub(crate) nearest_share: f32,
    pub(crate) nearest_reach: f32,
    pub(crate) counter: u32,
    pub(crate) layer: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PaintData {
    pub(crate) textures: u32,
    pub(crate) traits: u32,
    pub(crate) color: [u16; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct BlockData {
    pub(crate) first_face: u32,
    pub(crate) face_count: u32,
    pub(crate) top_color: [u16; 4],
    pub(crate) paints: [PaintData; 6],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ModelFaceData {
    pub(crate) corners: [[f32; 4]; 4],
    pub(crate) normal: [f32; 4],
    pub(crate) uv: [[f32; 2]; 4],
    pub(crate) paint: PaintData,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TileData {
    pub(crate) square: u32,
    pub(crate) animation: u32,
}

/// Panics unless a struct of the shaders has the size of a Rust type, and the same fields at the same
/// offsets.
#[cfg(test)]
macro_rules! assert_same_layout {
    ($name:literal, $type:ty: $($field:ident)*) => {
        let fields = [$((stringify!($field), std::mem::offset_of!($type, $field))),*];
        $crate::gpu::shader_data::tests::assert_layout($name, size_of::<$type>(), &fields);
    };
}
#[cfg(test)]
pub(crate) use assert_same_layout;

#[cfg(test)]
pub(crate) mod tests {
    use cuesta_shaders::{LIGHTING_SOURCE, VIEW_SOURCE};

    use super::*;

    pub(crate) fn assert_layout(name: &str, size: usize, fields: &[(&str, usize)]) {
        let source = cuesta_layout::wgsl() + VIEW_SOURCE + LIGHTING_SOURCE;
        let module = naga::front::wgsl::parse_str(&source).unwrap();
        let (_, found) =
            module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
        let naga::TypeInner::Struct { members, span } = &found.inner else {
            panic!("not a struct")
        };
        let theirs: Vec<_> =
            members.iter().map(|m| (m.name.as_deref().unwrap(), m.offset as usize)).collect();
        assert_eq!((theirs.as_slice(), *span as usize), (fields, size));
    }

    #[test]
    fn rust_and_the_shaders_agree_on_every_field() {
        assert_same_layout!("View", ViewData: to_clip from_clip previous_to_clip eye pixel camera flags
            outline marker ahead seconds size samples cloud_threshold mirror_y lighting_y far_depth
            daylight_at_eye atlas_side shadow_reads shadow_texel spare overlay overlay_bounds overlay_lines box_lines work);
        assert_same_layout!("WorkLayout", WorkLayout: submesh_slots meshlet_slots props prop_commands
            hidden_bits_start prop_bits_start prop_commands_start hi_z_start);
        assert_same_layout!("Lines", Lines: color border inner per_cell spare);
        assert_same_layout!("Block", BlockData: first_face face_count top_color paints);
        assert_same_layout!("Paint", PaintData: textures traits color);
        assert_same_layout!("ModelFace", ModelFaceData: corners normal uv paint);
        assert_same_layout!("Tile", TileData: square animation);
        assert_same_layout!("Submesh", SubmeshData: origin tag first_meshlet meshlet_count
            first_item item_count stride draw tie_break centre_y light small_meshlets coarse_count spare);
        assert_same_layout!("Meshlet", MeshletData: packed low_y high_y);
        assert_same_layout!("PropData", PropData: rows);
        assert_same_layout!("PropCandidate", PropCandidate: data centre run_start half_size flags);
        assert_same_layout!("PropCommand", PropCommand: index_count vertex_offset run_start run_end);
        assert_same_layout!("Push", Push: origin first count output cell_bits kinds region tests
            plain_kinds per_vertex_pixels coarse_pixels nearest_share nearest_reach counter layer);
    }
}
