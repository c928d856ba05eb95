//! Makes whole programs of the listings that are only parts of one, for `guide.rs` to test.

use std::{env, fs, io, path::Path};

/// What the README's frame leaves to its reader.
const ROUND_THE_FRAME: &str = "use cuesta_renderer::{ash::vk, *};
unsafe fn frame(
    renderer: &mut Renderer, terrain: &mut cuesta_terrain::Terrain, mut world: cuesta_world::World,
    eye: [f64; 3], camera: Camera, cmd: vk::CommandBuffer, frame: u64,
) -> anyhow::Result<()>";

/// A page's listings in Rust, one after another.
fn listings(page: &str) -> io::Result<String> {
    println!("cargo::rerun-if-changed={page}");
    let text = fs::read_to_string(page)?;
    Ok(text.split("```rust\n").skip(1).filter_map(|rest| rest.split("```").next()).collect())
}

fn main() -> io::Result<()> {
    let (guide, frame) = (listings("../docs/guides/embedding.md")?, listings("../README.md")?);
    assert!(!guide.is_empty() && !frame.is_empty());
    let page = format!(
        "```\n{guide}```\n\n```\n{ROUND_THE_FRAME} {{ unsafe {{\n{frame}}} Ok(()) }}\n```\n"
    );
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("joined.md"), page)
}
