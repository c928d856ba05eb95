//! Compiles the WGSL in `src/` to SPIR-V, so that building needs no Vulkan SDK.

use std::{env, error::Error, fs, iter, path::PathBuf};

use naga::{
    back::spv,
    valid::{ValidationFlags, Validator},
};

/// WGSL has no imports. Each module is its constants, `view.wgsl`, `lighting.wgsl`, and the files listed for it.
const MODULES: &[(&str, &str, &[&[&str]])] = &[
    ("SKY", "", &[&["air", "sky"]]),
    ("CHUNK", "const SORTED = false;", &[MESH, &["clusters", "quads", "order", "chunk"]]),
    ("GLASS", "const SORTED = true;", &[MESH, &["clusters", "quads", "order", "chunk"]]),
    ("PROP", "const SORTED = false;", &[MESH, &["transforms", "quads", "order", "prop"]]),
    ("PROP_GLASS", "const SORTED = true;", &[MESH, &["transforms", "quads", "order", "prop"]]),
    ("FAR", "", &[MESH, &["clusters", "far"]]),
    ("SMOOTH", "", &[MESH, &["clusters", "smooth"]]),
    ("GRID_BOX", "", &[MESH, &["transforms", "grid_box"]]),
    ("CULL", "", &[&["work", "cull"]]),
    ("PYRAMID", "", &[&["work", "one_sample", "pyramid"]]),
    ("PYRAMID_MSAA", "", &[&["work", "many_samples", "pyramid"]]),
];
const MESH: &[&str] = &["air", "grid", "light", "water", "surface", "stages"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    for (name, constants, files) in MODULES {
        let files = [&["view", "lighting"][..], &files.concat()].concat();
        let read = |file: &&str| fs::read_to_string(format!("src/{file}.wgsl"));
        let source = files.iter().map(read).collect::<Result<String, _>>()? + constants;
        let words = compile(&source).unwrap_or_else(|report| panic!("in {files:?}:\n{report}"));
        let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        fs::write(out.join(format!("{name}.spv")), bytes)?;
    }
    Ok(())
}

fn compile(source: &str) -> Result<Vec<u32>, String> {
    let module = naga::front::wgsl::parse_str(source).map_err(|e| e.emit_to_string(source))?;
    let mut validator = Validator::new(ValidationFlags::all(), spv::supported_capabilities());
    let info = validator.validate(&module).map_err(|e| e.emit_to_string(source))?;
    // Later SPIR-V versions forbid the layout decorations that naga puts on local variables. With
    // no flags, clip space is left as Vulkan's.
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        ..Default::default()
    };
    let words = spv::write_vec(&module, &info, &options, None).map_err(|e| e.to_string())?;
    Ok(without_workgroup_layout(&words))
}

/// naga gives every array a stride and every struct offsets, which Vulkan forbids in workgroup
/// memory. So a type that is kept there cannot also be in a buffer.
fn without_workgroup_layout(words: &[u32]) -> Vec<u32> {
    const TYPE_POINTER: u16 = 32;
    const DECORATE: u16 = 71;
    const MEMBER_DECORATE: u16 = 72;
    const WORKGROUP: u32 = 4;

    // An instruction's first word has its length in the high half, and its opcode in the low.
    let (header, mut rest) = words.split_at(5);
    let instructions: Vec<_> =
        iter::from_fn(|| rest.split_off(..(*rest.first()? >> 16) as usize)).collect();
    let pointee = |words: &&[u32]| match **words {
        [first, _, WORKGROUP, pointee] if first as u16 == TYPE_POINTER => Some(pointee),
        _ => None,
    };
    let types: Vec<_> = instructions.iter().filter_map(pointee).collect();
    let is_layout = |words: &[u32]| {
        matches!(words[0] as u16, DECORATE | MEMBER_DECORATE) && types.contains(&words[1])
    };
    let kept = instructions.into_iter().filter(|words| !is_layout(words));
    iter::once(header).chain(kept).flatten().copied().collect()
}
