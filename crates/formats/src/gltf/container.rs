//! The binary glTF container: one mesh, its JSON, and one buffer.
//!
//! The `gltf-json` crate is not used. It would add a procedural macro to the build and write out every
//! default, and the buffer and its views would still have to be laid out here.

use std::mem::offset_of;

use glam::{IVec3, Vec3, Vec4};
use serde_json::{Value, json};

/// A vertex as the file holds it.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct GltfVertex {
    pub(super) position: [f32; 3],
    pub(super) normal: [f32; 3],
    pub(super) uv: [f32; 2],
    /// Linear.
    pub(super) color: [u16; 4],
}

/// A linear colour as a vertex holds it.
pub(super) fn to_unorm16(color: Vec4) -> [u16; 4] {
    (color * 65535.0).round().as_u16vec4().into()
}

/// The triangles of one material.
#[derive(Default)]
pub(super) struct Primitive {
    pub(super) vertices: Vec<GltfVertex>,
    pub(super) indices: Vec<u32>,
}

impl Primitive {
    /// Returns the new vertex's index.
    pub(super) fn push_vertex(&mut self, vertex: GltfVertex) -> u32 {
        self.vertices.push(vertex);
        self.vertices.len() as u32 - 1
    }
}

/// A file that is being put together.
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
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const NEAREST: u32 = 9728;
const NEAREST_MIPMAP_LINEAR: u32 = 9986;
const REPEAT: u32 = 10497;

/// Adds an item to a list, and returns the index by which the JSON refers to it.
fn push(list: &mut Vec<Value>, item: Value) -> usize {
    list.push(item);
    list.len() - 1
}

impl Container {
    /// Adds bytes to the buffer, and a view of them that has the properties of `view` too.
    fn add_view(&mut self, bytes: &[u8], mut view: Value) -> usize {
        view["buffer"] = 0.into();
        view["byteOffset"] = self.buffer.len().into();
        view["byteLength"] = bytes.len().into();
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        push(&mut self.views, view)
    }

    /// Adds a PNG that repeats, and returns its texture's index.
    pub(super) fn add_texture(&mut self, png: &[u8]) -> usize {
        let view = self.add_view(png, json!({}));
        push(&mut self.images, json!({ "bufferView": view, "mimeType": "image/png" }))
    }

    pub(super) fn add_primitive(&mut self, primitive: &Primitive, material: Value) {
        let is_textured = material["pbrMetallicRoughness"].get("baseColorTexture").is_some();
        let attributes = self.add_vertices(&primitive.vertices, is_textured);
        let indices = self.add_indices(&primitive.indices);
        let material = push(&mut self.materials, material);
        self.primitives.push(json!({
            "attributes": attributes,
            "indices": indices,
            "material": material,
        }));
    }

    /// Returns the attributes of a primitive of these vertices.
    fn add_vertices(&mut self, vertices: &[GltfVertex], is_textured: bool) -> Value {
        let layout = json!({ "byteStride": size_of::<GltfVertex>(), "target": ARRAY_BUFFER });
        let view = self.add_view(bytemuck::cast_slice(vertices), layout);
        let accessor = |offset: usize, component_type: u32, element_type: &str| {
            json!({
                "bufferView": view,
                "byteOffset": offset,
                "componentType": component_type,
                "count": vertices.len(),
                "type": element_type,
            })
        };

        let points = || vertices.iter().map(|vertex| Vec3::from(vertex.position));
        let mut positions = accessor(offset_of!(GltfVertex, position), FLOAT, "VEC3");
        positions["min"] = json!(points().fold(Vec3::MAX, Vec3::min).to_array());
        positions["max"] = json!(points().fold(Vec3::MIN, Vec3::max).to_array());
        let normals = accessor(offset_of!(GltfVertex, normal), FLOAT, "VEC3");
        let mut colors = accessor(offset_of!(GltfVertex, color), UNSIGNED_SHORT, "VEC4");
        colors["normalized"] = true.into();

        let mut attributes = json!({
            "POSITION": push(&mut self.accessors, positions),
            "NORMAL": push(&mut self.accessors, normals),
            "COLOR_0": push(&mut self.accessors, colors),
        });
        if is_textured {
            let uvs = accessor(offset_of!(GltfVertex, uv), FLOAT, "VEC2");
            attributes["TEXCOORD_0"] = push(&mut self.accessors, uvs).into();
        }
        attributes
    }

    /// Returns the index of their accessor.
    fn add_indices(&mut self, indices: &[u32]) -> usize {
        let view =
            self.add_view(bytemuck::cast_slice(indices), json!({ "target": ELEMENT_ARRAY_BUFFER }));
        let accessor = json!({
            "bufferView": view,
            "componentType": UNSIGNED_INT,
            "count": indices.len(),
            "type": "SCALAR",
        });
        push(&mut self.accessors, accessor)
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
            root["samplers"] = json!([{
                "magFilter": NEAREST,
                "minFilter": NEAREST_MIPMAP_LINEAR,
                "wrapS": REPEAT,
                "wrapT": REPEAT,
            }]);
            root["images"] = self.images.into();
        }
        glb(root.to_string(), &self.buffer)
    }
}

/// A header, a chunk of JSON, and a chunk of bytes.
fn glb(json: String, buffer: &[u8]) -> Vec<u8> {
    const VERSION: u32 = 2;
    const FILE_HEADER_BYTES: usize = 12;
    const CHUNK_HEADER_BYTES: usize = 8;

    let mut json = json.into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let length = FILE_HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + json.len() + buffer.len();
    let mut file = Vec::with_capacity(length);
    file.extend(b"glTF");
    file.extend(VERSION.to_le_bytes());
    file.extend((length as u32).to_le_bytes());
    for (kind, contents) in [(b"JSON", json.as_slice()), (b"BIN\0", buffer)] {
        file.extend((contents.len() as u32).to_le_bytes());
        file.extend(kind);
        file.extend(contents);
    }
    file
}
