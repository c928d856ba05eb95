//! Compares each crate's public API with its list in this folder. `scripts/check-api` runs it.
//!
//! The first argument is the folder of rustdoc's JSON. With `--add`, new items join the lists. An
//! item that has gone or changed is an error either way.

use std::{collections::BTreeSet, fs, path::Path};

use anyhow::{Context, ensure};

const CRATES: [&str; 7] = ["world", "mesher", "terrain", "ground", "renderer", "formats", "engine"];

fn main() -> anyhow::Result<()> {
    let folder = std::env::args().nth(1).context("give the folder of rustdoc's JSON")?;
    let adds = std::env::args().any(|arg| arg == "--add");
    let mut is_kept = true;
    for name in CRATES {
        let api = public_api::Builder::from_rustdoc_json(format!("{folder}/cuesta_{name}.json"));
        let api = api.omit_blanket_impls(true).build()?;
        let now: BTreeSet<String> = api
            .items()
            .map(ToString::to_string)
            .filter(|item| is_promised(item))
            .map(without_modules)
            .collect();
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("api/{name}.txt"));
        let listed: BTreeSet<String> =
            fs::read_to_string(&path)?.lines().map(String::from).collect();
        listed.difference(&now).for_each(|item| println!("gone: {item}"));
        now.difference(&listed).filter(|_| !adds).for_each(|item| println!("new:  {item}"));
        is_kept &= listed == now || adds && listed.is_subset(&now);
        if adds {
            fs::write(
                path,
                listed.union(&now).map(|item| format!("{item}\n")).collect::<String>(),
            )?;
        }
    }
    ensure!(is_kept, "restore what is gone, and list what is new with scripts/check-api --add");
    Ok(())
}

/// Leaves out what a type lacks, what only the compiler can name, and the methods that a derived
/// trait implies.
fn is_promised(item: &str) -> bool {
    let traits = ["Freeze", "UnsafeUnpin", "StructuralPartialEq", "UnwindSafe", "Unpin"];
    let methods = ["clone(", "fmt(", "eq(", "cmp(", "partial_cmp(", "hash<"];
    match item.starts_with("impl") {
        true => {
            !item.contains(" !") && !traits.iter().any(|name| item.contains(&format!("{name} for")))
        }
        false => !methods.iter().any(|name| item.contains(&format!("::{name}"))),
    }
}

/// Rustdoc names a type by the private module that holds it, which may change. `srgb` is public.
fn without_modules(item: String) -> String {
    let mut parts: Vec<&str> = item.split("::").collect();
    let last = parts.pop();
    let is_module =
        |part: &str| part.bytes().all(|c| matches!(c, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    parts.retain(|part| *part == "srgb" || !is_module(part));
    parts.into_iter().chain(last).collect::<Vec<_>>().join("::")
}
