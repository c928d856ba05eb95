//! The binary glTF container: one mesh, its JSON, and one buffer.

use glam::{IVec3, Vec3};
use serde_json::{Value, json};

/// A corner of a triangle, as glTF takes it.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Corner {
    pub(super) position: [f32; 3],
    pub(super) normal: [f32; 3],
    pub(super) uv: [f32; 2],
    /// Linear.
    pub(super) color: [u16; 4],
}

/// The triangles of one material.
#[derive(Default)]
pub(super) struct Primitive {
    pub(super) corners: Vec<Corner>,
    pub(super) indices: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Container {
    buffer: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    images: Vec<Value>,
    materials: Vec<Value>,
    primitives: Vec<Value>,
}

// OpenGL's numbers, which glTF keeps.
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;
const NEAREST: u32 = 9728;
const NEAREST_MIPMAP_LINEAR: u32 = 9986;
const REPEAT: u32 = 10497;

fn add(list: &mut Vec<Value>, item: Value) -> usize {
    list.push(item);
    list.len() - 1
}

impl Container {
    fn view(&mut self, bytes: &[u8], mut view: Value) -> usize {
        (view["buffer"], view["byteOffset"], view["byteLength"]) =
            (0.into(), self.buffer.len().into(), bytes.len().into());
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        add(&mut self.views, view)
    }

    /// Adds a PNG that repeats, and returns its texture's index.
    pub(super) fn texture(&mut self, png: &[u8]) -> usize {
        let view = self.view(png, json!({}));
        add(&mut self.images, json!({ "bufferView": view, "mimeType": "image/png" }))
    }

    pub(super) fn primitive(
        &mut self,
        Primitive { corners, indices }: &Primitive,
        material: Value,
    ) {
        let stride = json!({ "byteStride": size_of::<Corner>(), "target": VERTICES });
        let (view, count) = (self.view(bytemuck::cast_slice(corners), stride), corners.len());
        let accessor = |offset: usize, component: u32, kind: &str| json!({ "bufferView": view, "byteOffset": offset, "componentType": component, "count": count, "type": kind });
        let points = || corners.iter().map(|corner| Vec3::from(corner.position));
        let (mut positions, mut colors) =
            (accessor(0, FLOAT, "VEC3"), accessor(32, UNSIGNED_SHORT, "VEC4"));
        positions["min"] = json!(points().fold(Vec3::MAX, Vec3::min).to_array());
        positions["max"] = json!(points().fold(Vec3::MIN, Vec3::max).to_array());
        colors["normalized"] = true.into();
        let mut attributes = json!({
            "POSITION": add(&mut self.accessors, positions),
            "NORMAL": add(&mut self.accessors, accessor(12, FLOAT, "VEC3")),
            "COLOR_0": add(&mut self.accessors, colors),
        });
        if material["pbrMetallicRoughness"].get("baseColorTexture").is_some() {
            attributes["TEXCOORD_0"] = add(&mut self.accessors, accessor(24, FLOAT, "VEC2")).into();
        }
        let view = self.view(bytemuck::cast_slice(indices), json!({ "target": INDICES }));
        let indices = json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" });
        self.primitives.push(json!({
            "attributes": attributes,
            "indices": add(&mut self.accessors, indices),
            "material": add(&mut self.materials, material),
        }));
    }

    /// The file, with its mesh moved to `origin`.
    pub(super) fn finish(self, origin: IVec3) -> Vec<u8> {
        let mut root = json!({
            "asset": { "version": "2.0", "generator": "Cuesta" },
            "scene": 0,
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0, "translation": origin.to_array() }],
            "meshes": [{ "primitives": self.primitives }],
            "materials": self.materials,
            "accessors": self.accessors,
            "bufferViews": self.views,
            "buffers": [{ "byteLength": self.buffer.len() }],
        });
        if !self.images.is_empty() {
            root["textures"] = (0..self.images.len())
                .map(|image| json!({ "sampler": 0, "source": image }))
                .collect();
            root["samplers"] = json!([{ "magFilter": NEAREST, "minFilter": NEAREST_MIPMAP_LINEAR, "wrapS": REPEAT, "wrapT": REPEAT }]);
            root["images"] = self.images.into();
        }
        let mut text = root.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let [two, total, text_length, buffer_length] =
            [2, 28 + text.len() + self.buffer.len(), text.len(), self.buffer.len()]
                .map(|n| (n as u32).to_le_bytes());
        [
            b"glTF",
            &two[..],
            &total,
            &text_length,
            b"JSON",
            &text,
            &buffer_length,
            b"BIN\0",
            &self.buffer,
        ]
        .concat()
    }
}
