//! Compiles the WGSL in `src/` to SPIR-V, so that building needs no Vulkan SDK.

use std::{env, error::Error, fs, io, iter, path::PathBuf};

use naga::{
    back::spv,
    valid::{ValidationFlags, Validator},
};

/// One SPIR-V module. WGSL has no imports, so its source is joined from the definitions of
/// `cuesta-layout`, [`COMMON`], and its own files.
struct Module {
    name: &'static str,
    /// Lists of paths within `src/`, without `.wgsl`.
    files: &'static [&'static [&'static str]],
    /// The constant `SORTED`: whether quads are drawn from back to front.
    is_sorted: bool,
    /// The constant `HAS_FACETS`: whether there may be any among its quads.
    has_facets: bool,
    /// The constant `IS_FAR`: whether it draws only far columns.
    is_far: bool,
}

const COMMON: &[&str] =
    &["common/view", "common/meshlet", "common/bits", "common/noise", "shading/lighting"];
/// What every kind of mesh needs.
const MESH: &[&str] = &[
    "shading/output",
    "shading/grid",
    "shading/light_bricks",
    "shading/water",
    "shading/surface",
    "geometry/faces",
    "geometry/entry_points",
];
const QUADS: &[&str] =
    &["geometry/quads", "geometry/facets", "geometry/paint", "geometry/back_to_front"];
const CHUNK: &[&str] = &["geometry/meshlet_instance", "geometry/chunk"];
const FROM_AFAR: &[&str] = &["geometry/chunk_from_afar"];
const CULLING: &[&str] = &["culling/work", "culling/visibility"];
const PROP: &[&str] = &["geometry/prop_instance", "geometry/prop"];

const MODULES: &[Module] = &[
    Module::new("SKY", &[&["shading/output", "shading/sky"]]),
    Module::new("CHUNK_CUBES", &[MESH, QUADS, CHUNK, FROM_AFAR]).without_facets(),
    Module::new("CHUNK", &[MESH, QUADS, CHUNK, FROM_AFAR]),
    Module::new("CHUNK_TRANSLUCENT", &[MESH, QUADS, CHUNK]).sorted(),
    Module::new("PROP", &[MESH, QUADS, PROP]),
    Module::new("PROP_TRANSLUCENT", &[MESH, QUADS, PROP]).sorted(),
    Module::new("FAR", &[MESH, &["geometry/meshlet_instance", "geometry/far"]]).far(),
    Module::new("SMOOTH", &[MESH, &["geometry/meshlet_instance", "geometry/smooth"]]),
    Module::new("GRID_BOX", &[MESH, &["geometry/prop_instance", "geometry/grid_box"]]),
    Module::new("CULL", &[CULLING, &["culling/choice", "culling/cull"]]),
    Module::new("CULL_PROPS", &[CULLING, &["culling/props"]]),
    Module::new("HI_Z", &[&["culling/work", "culling/one_sample", "culling/hi_z"]]),
    Module::new("HI_Z_MSAA", &[&["culling/work", "culling/many_samples", "culling/hi_z"]]),
    Module::new("HI_Z_SHADOWS", &[&["culling/work", "culling/shadow_layer", "culling/hi_z"]]),
];

impl Module {
    const fn new(name: &'static str, files: &'static [&'static [&'static str]]) -> Self {
        Self { name, files, is_sorted: false, has_facets: true, is_far: false }
    }

    const fn sorted(self) -> Self {
        Self { is_sorted: true, ..self }
    }

    const fn without_facets(self) -> Self {
        Self { has_facets: false, ..self }
    }

    const fn far(self) -> Self {
        Self { is_far: true, ..self }
    }

    fn source(&self) -> io::Result<String> {
        let mut source = cuesta_layout::wgsl();
        source += &format!("const SORTED = {};\n", self.is_sorted);
        source += &format!("const HAS_FACETS = {};\n", self.has_facets);
        source += &format!("const IS_FAR = {};\n", self.is_far);
        for file in COMMON.iter().chain(&self.files.concat()) {
            source += &fs::read_to_string(format!("src/{file}.wgsl"))?;
        }
        Ok(source)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    for module in MODULES {
        let words = compile(&module.source()?).unwrap_or_else(|report| {
            panic!("in {}, of {:?}:\n{report}", module.name, module.files)
        });
        let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        fs::write(out.join(format!("{}.spv", module.name)), bytes)?;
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
        // Every loop here ends, and no divisor is zero.
        force_loop_bounding: false,
        emit_int_div_checks: false,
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
