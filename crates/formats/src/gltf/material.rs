//! glTF materials.

use cuesta_mesher::Layer;
use cuesta_world::srgb;
use glam::Vec3;
use serde_json::{Value, json};

/// A rough material that is not metal, and takes its colour from the vertices.
pub(super) fn matte(name: &str) -> Value {
    json!({ "name": name, "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 1 } })
}

/// The same for a block's faces, with the index of their texture and the colour that they glow in.
pub(super) fn for_block(
    name: &str,
    layer: Layer,
    texture: Option<usize>,
    glow: Option<[u8; 4]>,
) -> Value {
    let mut material = matte(name);
    material["alphaMode"] = match layer {
        Layer::Opaque => "OPAQUE".into(),
        Layer::Cutout => "MASK".into(),
        Layer::Translucent => "BLEND".into(),
    };
    if let Some(index) = texture {
        material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": index });
    }
    if let Some(color) = glow {
        material["emissiveFactor"] =
            json!(srgb::decode(color).truncate().min(Vec3::ONE).to_array());
        if let Some(index) = texture {
            material["emissiveTexture"] = json!({ "index": index });
        }
    }
    material
}
