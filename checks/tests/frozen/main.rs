//! What a release has promised. Nothing in `frozen/` may be edited; add to it instead.

#[path = "../../frozen/clients/mod.rs"]
mod clients;
#[path = "../../frozen/release2/clients/mod.rs"]
mod clients_of_release_2;
mod commands;
mod terrain;

use std::path::{Path, PathBuf};

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("frozen").join(name)
}
