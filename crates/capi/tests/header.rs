//! The header that is checked in is the one that the source makes.

use std::{env, fs, path::Path};

fn generated() -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
    let mut text = Vec::new();
    builder.generate().unwrap().write(&mut text);
    String::from_utf8(text).unwrap()
}

#[test]
fn the_header_is_not_stale() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("include/cuesta.h");
    if env::var_os("CUESTA_WRITE_HEADER").is_some() {
        fs::write(&path, generated()).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap() == generated();
    assert!(is_current, "run this test again with CUESTA_WRITE_HEADER=1");
}

#[test]
fn every_function_states_its_rules_for_threads_and_lifetimes() {
    let header = generated();
    let is_function =
        |item: &&str| item.lines().any(|line| !line.starts_with("//") && line.contains("cuesta_"));
    let functions: Vec<&str> = header.split("\n\n").filter(is_function).collect();
    assert!((30..=45).contains(&functions.len()), "{}", functions.len());
    for function in functions {
        assert!(function.contains("Threads: ") && function.contains("Lifetimes: "), "{function}");
    }
}

/// The declarations, with no comments and no empty lines.
fn code(header: &str) -> String {
    let lines =
        header.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
    lines.map(|line| format!("{line}\n")).collect()
}

#[test]
fn all_that_was_released_is_still_declared_and_fields_are_only_added_at_the_end() {
    let released =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../checks/frozen/release2/cuesta.h");
    let now = code(&generated());
    for item in fs::read_to_string(released).unwrap().split("\n\n").map(code) {
        let can_grow = item.contains("struct_size;") || item.starts_with("typedef enum");
        let promised = if can_grow { item.split('}').next().unwrap() } else { &item };
        assert!(promised.starts_with("#define CUESTA_VERSION") || now.contains(promised), "{item}");
    }
}
