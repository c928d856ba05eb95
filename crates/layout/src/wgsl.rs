//! The same definitions as shader source.

use crate::{
    Field, animation, block, cull, draw, facet, far_light, far_quad, hi_z, instance, light,
    meshlet, output, paint, prop, quad, square, tint, view, work,
};

const CONSTANTS: &[(&str, &[(&str, u32)])] = &[
    ("BLOCK", block::CONSTANTS),
    ("CULL", cull::CONSTANTS),
    ("DRAW", draw::CONSTANTS),
    ("FACET", facet::CONSTANTS),
    ("FAR_QUAD", far_quad::CONSTANTS),
    ("HI_Z", hi_z::CONSTANTS),
    ("LIGHT", light::CONSTANTS),
    ("MESHLET", meshlet::CONSTANTS),
    ("OUTPUT", output::CONSTANTS),
    ("PAINT", paint::CONSTANTS),
    ("PROP", prop::CONSTANTS),
    ("QUAD", quad::CONSTANTS),
    ("TINT", tint::CONSTANTS),
    ("VIEW", view::CONSTANTS),
    ("WORK", work::CONSTANTS),
];

const FIELDS: &[(&str, &[(&str, Field)])] = &[
    ("animation", animation::FIELDS),
    ("facet", facet::FIELDS),
    ("far_light", far_light::FIELDS),
    ("far_quad", far_quad::FIELDS),
    ("instance", instance::FIELDS),
    ("meshlet", meshlet::FIELDS),
    ("paint", paint::FIELDS),
    ("quad", quad::FIELDS),
    ("square", square::FIELDS),
];

/// WGSL with a `const` for every constant and every field of one bit, and a function that reads every field.
pub fn wgsl() -> String {
    let mut source = String::new();
    for (module, constants) in CONSTANTS {
        for (name, value) in *constants {
            source += &format!("const {module}_{name} = {value}u;\n");
        }
    }
    for (module, fields) in FIELDS {
        let has_two_words = fields.iter().any(|(_, field)| field.word > 0);
        for &(name, field) in *fields {
            source += &accessor(&format!("{module}_{}", name.to_lowercase()), field, has_two_words);
            if field.max == 1 {
                source += &format!("const {}_{name} = {}u;\n", module.to_uppercase(), field.mask());
            }
        }
    }
    source
}

/// A field of one bit is read as a `bool`, and any other as a `u32`.
fn accessor(name: &str, field: Field, has_two_words: bool) -> String {
    let packed = if has_two_words { "vec2u" } else { "u32" };
    let word = if has_two_words { format!("packed[{}]", field.word) } else { "packed".into() };
    let value = format!("({word} >> {}u) & {}u", field.shift, field.max);
    if field.max == 1 {
        format!("fn {name}(packed: {packed}) -> bool {{ return ({value}) != 0u; }}\n")
    } else {
        format!("fn {name}(packed: {packed}) -> u32 {{ return {value}; }}\n")
    }
}
