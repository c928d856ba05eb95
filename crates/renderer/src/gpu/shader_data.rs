//! The Rust twins of the structs in the shaders' `view.wgsl` and `meshlet.wgsl`, which say what
//! each field means.

use bytemuck::{Pod, Zeroable};
use cuesta_layout::meshlet;
use glam::IVec3;

/// A flag's bit if it is on, and otherwise 0.
pub(crate) fn flag(bit: u32, is_on: bool) -> u32 {
    if is_on { bit } else { 0 }
}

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
    pub(crate) submesh_slots: u32,
    pub(crate) meshlet_slots: u32,
    pub(crate) hi_z_start: u32,
    pub(crate) far_depth: f32,
    pub(crate) daylight_at_eye: f32,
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
    pub(crate) spare: [u32; 3],
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MeshletData {
    packed: [u32; 2],
    low_y: i32,
    pub(crate) high_y: i32,
}

impl MeshletData {
    /// `faces` has a bit for each direction. The box's x and z are in columns, and its y in blocks.
    pub(crate) fn new(faces: u32, low: IVec3, high: IVec3) -> Self {
        let byte = |column: i32| u32::from(column as u8);
        let bounds = meshlet::LOW_X.put(byte(low.x))
            | meshlet::LOW_Z.put(byte(low.z))
            | meshlet::HIGH_X.put(byte(high.x))
            | meshlet::HIGH_Z.put(byte(high.z));
        Self { packed: [meshlet::FACES.put(faces), bounds], low_y: low.y, high_y: high.y }
    }

    pub(crate) fn add_faces(&mut self, faces: u32) {
        self.packed[meshlet::FACES.word] |= meshlet::FACES.put(faces);
    }

    /// The lowest and the highest corner of its box.
    pub(crate) fn bounds(&self) -> [IVec3; 2] {
        let get = |field: cuesta_layout::Field| field.get(self.packed) as i32;
        [
            IVec3::new(get(meshlet::LOW_X), self.low_y, get(meshlet::LOW_Z)),
            IVec3::new(get(meshlet::HIGH_X), self.high_y, get(meshlet::HIGH_Z)),
        ]
    }

    /// It must not have one yet.
    pub(crate) fn set_submesh(&mut self, slot: u32) {
        self.packed[meshlet::SUBMESH.word] |= meshlet::SUBMESH.put(slot);
    }
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Push {
    pub(crate) origin: [i32; 3],
    pub(crate) first: u32,
    pub(crate) count: u32,
    pub(crate) output: u32,
    pub(crate) kinds: u32,
    pub(crate) tests: u32,
    pub(crate) nearest_share: f32,
    pub(crate) min_distance: f32,
    pub(crate) spare: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PaintData {
    pub(crate) textures: u32,
    pub(crate) traits: u32,
    pub(crate) color: [u8; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct BlockData {
    pub(crate) first_face: u32,
    pub(crate) face_count: u32,
    pub(crate) paints: [PaintData; 6],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ModelFaceData {
    pub(crate) corners: [[f32; 4]; 4],
    pub(crate) normal: [f32; 4],
    pub(crate) uv: [[f32; 2]; 4],
    pub(crate) paint: PaintData,
    pub(crate) spare: u32,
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
        assert_same_layout!("View", ViewData: to_clip from_clip eye pixel camera flags outline marker
            ahead seconds size samples submesh_slots meshlet_slots hi_z_start far_depth daylight_at_eye
            overlay overlay_bounds overlay_lines box_lines);
        assert_same_layout!("Lines", Lines: color border inner per_cell spare);
        assert_same_layout!("Block", BlockData: first_face face_count paints);
        assert_same_layout!("Paint", PaintData: textures traits color);
        assert_same_layout!("ModelFace", ModelFaceData: corners normal uv paint spare);
        assert_same_layout!("Tile", TileData: square animation);
        assert_same_layout!("Submesh", SubmeshData: origin tag first_meshlet meshlet_count
            first_item item_count stride draw tie_break centre_y light spare);
        assert_same_layout!("Meshlet", MeshletData: packed low_y high_y);
        assert_same_layout!("Push", Push: origin first count output kinds tests nearest_share
            min_distance);
    }
}
