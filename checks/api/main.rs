//! Compares each crate's public API with its list in this folder. `scripts/check-api` runs it.
//!
//! The first argument is the folder of rustdoc's JSON. With `--add`, new items join the lists. An
//! item that has gone or changed is an error either way.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use anyhow::{Context, ensure};

const CRATES: [&str; 9] = [
    "kernel",
    "world",
    "mesher",
    "terrain",
    "ground",
    "renderer",
    "formats",
    "minecraft",
    "engine",
];

type Items = BTreeSet<String>;

fn main() -> anyhow::Result<()> {
    let folder = std::env::args().nth(1).context("give the folder of rustdoc's JSON")?;
    let adds = std::env::args().any(|arg| arg == "--add");
    let apis: Vec<Items> =
        CRATES.iter().map(|name| api_of(&folder, name)).collect::<Result<_, _>>()?;
    let paths =
        CRATES.map(|name| Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("api/{name}.txt")));
    let lists: Vec<Items> = paths.iter().map(|path| read_list(path)).collect::<Result<_, _>>()?;
    let listed: Items = lists.iter().flatten().cloned().collect();

    let renames = re_exports(&apis, &listed);
    let apis: Vec<Items> =
        apis.iter().map(|api| api.iter().map(|item| renamed(item, &renames)).collect()).collect();
    let now: Items = apis.iter().flatten().cloned().collect();
    listed.difference(&now).for_each(|item| println!("gone: {item}"));
    if adds {
        for ((path, mut list), api) in paths.iter().zip(lists).zip(&apis) {
            list.extend(api.difference(&listed).cloned());
            fs::write(path, list.iter().map(|item| format!("{item}\n")).collect::<String>())?;
        }
    } else {
        now.difference(&listed).for_each(|item| println!("new:  {item}"));
    }
    ensure!(
        listed == now || adds && listed.is_subset(&now),
        "restore what is gone, and list what is new with scripts/check-api --add"
    );
    Ok(())
}

fn api_of(folder: &str, name: &str) -> anyhow::Result<Items> {
    let api = public_api::Builder::from_rustdoc_json(format!("{folder}/cuesta_{name}.json"));
    let api = api.omit_blanket_impls(true).build()?;
    let items = api.items().map(ToString::to_string);
    Ok(items.filter(|item| is_promised(item)).map(without_modules).collect())
}

fn read_list(path: &Path) -> anyhow::Result<Items> {
    Ok(fs::read_to_string(path)?.lines().map(String::from).collect())
}

/// For each of the kernel's types that the world or the mesher re-exports, its path there. The lists
/// name it by that path, so a type can move into the kernel and keep its lines. If both re-export
/// it, it keeps the path that it is listed under.
fn re_exports(apis: &[Items], listed: &Items) -> BTreeMap<String, String> {
    let mut renames = BTreeMap::new();
    for path in apis.iter().flatten().filter_map(|item| item.strip_prefix("pub use ")) {
        if let Some(("cuesta_world" | "cuesta_mesher", name)) = path.split_once("::")
            && name.starts_with(char::is_uppercase)
        {
            let chosen =
                renames.entry(format!("cuesta_kernel::{name}")).or_insert_with(|| path.to_owned());
            if listed.contains(&format!("impl core::Send for {path}")) {
                path.clone_into(chosen);
            }
        }
    }
    renames
}

fn renamed(item: &str, renames: &BTreeMap<String, String>) -> String {
    const KERNEL: &str = "cuesta_kernel::";

    let mut pieces = item.split(KERNEL);
    let mut whole = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) =
            piece.split_at(piece.find(|c: char| !c.is_alphanumeric()).unwrap_or(piece.len()));
        let path = format!("{KERNEL}{name}");
        whole += renames.get(&path).unwrap_or(&path);
        whole += rest;
    }
    whole
}

/// Leaves out what a type lacks, what only the compiler can name, and the methods that a derived
/// trait implies.
fn is_promised(item: &str) -> bool {
    // These are in a hidden module, but rustdoc lists them under the public trait that they implement.
    if ["::ChunkView", "::SheetView"].iter().any(|name| item.contains(name)) {
        return false;
    }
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
