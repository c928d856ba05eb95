//! Within each library, the top-level modules import each other with no circle.
//!
//! Source is read as tokens, so comments and doc links are not seen, and paths in macro calls are.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    fs,
    path::{Path, PathBuf},
};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A path as it is written, such as `crate::edit::Model`, and the name that a `use` of it brings in.
struct Written {
    segments: Vec<String>,
    name: String,
}

/// A path, made absolute, and the place where it was found.
struct Mention {
    module: Vec<String>,
    file: PathBuf,
    target: Vec<String>,
}

/// What a crate's source says, outside `#[cfg(test)]`.
#[derive(Default)]
struct Scan {
    top_modules: BTreeSet<String>,
    /// For each name that the root imports or re-exports, the first segment of its path.
    root_names: BTreeMap<String, String>,
    mentions: Vec<Mention>,
}

/// Where some tokens are.
#[derive(Clone)]
struct Place {
    module: Vec<String>,
    file: PathBuf,
    /// The folder of the module's children.
    folder: PathBuf,
}

/// For each top-level module, those that it imports, each with one example.
type Imports = BTreeMap<String, BTreeMap<String, String>>;

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

fn is_braces(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

fn listed(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

/// Reads the path at the start of `tokens`, with a result for each member of its `{…}` groups.
/// Returns the tokens after it.
fn read_path<'a>(
    tokens: &'a [TokenTree],
    prefix: &[String],
    paths: &mut Vec<Written>,
) -> &'a [TokenTree] {
    let [first, rest @ ..] = tokens else { return tokens };
    if let TokenTree::Group(group) = first {
        for member in listed(group.stream()).split(|token| is_mark(token, ',')) {
            read_path(member, prefix, paths);
        }
        return rest;
    }
    let mut segments = prefix.to_vec();
    if !is_word(first, "self") {
        segments.push(first.to_string());
    }
    let name = match rest {
        [a, b, more @ ..] if is_mark(a, ':') && is_mark(b, ':') => {
            return read_path(more, &segments, paths);
        }
        [word, alias, ..] if is_word(word, "as") => alias.to_string(),
        _ => segments.last().cloned().unwrap_or_default(),
    };
    paths.push(Written { segments, name });
    rest
}

/// The tokens after the item at the start of `tokens`.
fn skip_item(tokens: &[TokenTree]) -> &[TokenTree] {
    let end = tokens.iter().position(|token| is_mark(token, ';') || is_braces(token));
    end.map_or(&[], |end| &tokens[end + 1..])
}

impl Scan {
    fn file(&mut self, place: &Place) {
        let text = fs::read_to_string(&place.file)
            .unwrap_or_else(|error| panic!("{}: {error}", place.file.display()));
        self.tokens(text.parse().expect("the file is Rust"), place);
    }

    fn tokens(&mut self, stream: TokenStream, place: &Place) {
        let tokens = listed(stream);
        let mut rest = &tokens[..];
        let mut path_attribute = None;
        while let [first, after @ ..] = rest {
            rest = match (first, after) {
                (_, [TokenTree::Group(attribute), item @ ..]) if is_mark(first, '#') => {
                    let text = attribute.stream().to_string().replace(' ', "");
                    if let Some(quoted) = text.strip_prefix("path=") {
                        path_attribute = Some(quoted.trim_matches('"').to_owned());
                    }
                    let is_test = text == "cfg(test)" || text.starts_with("cfg(all(test,");
                    if is_test { skip_item(item) } else { item }
                }
                (_, [TokenTree::Ident(name), body, more @ ..]) if is_word(first, "mod") => {
                    self.module(&name.to_string(), body, path_attribute.take(), place);
                    more
                }
                _ if is_word(first, "use") && place.module.is_empty() => self.root_use(after),
                _ if is_word(first, "crate") || is_word(first, "super") => self.path(rest, place),
                (TokenTree::Group(group), _) => {
                    self.tokens(group.stream(), place);
                    after
                }
                _ => after,
            };
        }
    }

    /// `body` is the module's braces, or the semicolon of one that has a file.
    fn module(&mut self, name: &str, body: &TokenTree, path: Option<String>, parent: &Place) {
        if parent.module.is_empty() {
            self.top_modules.insert(name.to_owned());
        }
        let mut place = parent.clone();
        place.module.push(name.to_owned());
        place.folder.push(name);
        if let TokenTree::Group(group) = body {
            return self.tokens(group.stream(), &place);
        }
        if let Some(path) = path {
            place.file = parent.file.with_file_name(path);
            place.folder = place.file.with_file_name("");
        } else if place.folder.join("mod.rs").exists() {
            place.file = place.folder.join("mod.rs");
        } else {
            place.file = place.folder.with_extension("rs");
        }
        self.file(&place);
    }

    fn root_use<'a>(&mut self, tokens: &'a [TokenTree]) -> &'a [TokenTree] {
        let mut paths = Vec::new();
        let rest = read_path(tokens, &[], &mut paths);
        for Written { segments, name } in paths {
            if let Some(module) = segments.into_iter().find(|segment| segment != "crate") {
                assert_ne!(name, "*", "a glob at a crate's root hides where names come from");
                self.root_names.insert(name, module);
            }
        }
        rest
    }

    fn path<'a>(&mut self, tokens: &'a [TokenTree], place: &Place) -> &'a [TokenTree] {
        let mut paths = Vec::new();
        let rest = read_path(tokens, &[], &mut paths);
        for path in paths {
            let mut target = place.module.clone();
            for segment in path.segments {
                match segment.as_str() {
                    "crate" => target.clear(),
                    "super" => target.truncate(target.len().saturating_sub(1)),
                    _ => target.push(segment),
                }
            }
            let module = place.module.clone();
            self.mentions.push(Mention { module, file: place.file.clone(), target });
        }
        rest
    }

    /// Whether a name at the crate's root stands for a top-level module, or for something in it.
    fn leads_to(&self, name: &str, module: &str) -> bool {
        name == "*" || name == module || self.root_names.get(name).is_some_and(|it| it == module)
    }
}

/// The imports of the crate whose `lib.rs` or `main.rs` is in `src`.
fn imports_of(src: &Path) -> Imports {
    let root = if src.join("lib.rs").exists() { "lib.rs" } else { "main.rs" };
    let mut scan = Scan::default();
    scan.file(&Place { module: Vec::new(), file: src.join(root), folder: src.to_owned() });

    let mut imports = Imports::new();
    for Mention { module, file, target } in &scan.mentions {
        let (Some(from), Some(name)) = (module.first(), target.first()) else { continue };
        for to in scan.top_modules.iter().filter(|&to| to != from && scan.leads_to(name, to)) {
            let file = file.strip_prefix(src).unwrap_or(file).display();
            let example = format!("{file} has crate::{}", target.join("::"));
            imports.entry(from.clone()).or_default().entry(to.clone()).or_insert(example);
        }
    }
    imports
}

/// The shortest chain of imports from a module back to itself, with that module at both ends.
fn circle_through<'a>(imports: &'a Imports, start: &'a str) -> Option<Vec<&'a str>> {
    let mut seen = BTreeSet::new();
    let mut chains = VecDeque::from([vec![start]]);
    while let Some(chain) = chains.pop_front() {
        for next in imports.get(chain[chain.len() - 1]).into_iter().flat_map(BTreeMap::keys) {
            let longer = [&chain[..], &[next.as_str()]].concat();
            if next == start {
                return Some(longer);
            }
            if seen.insert(next) {
                chains.push_back(longer);
            }
        }
    }
    None
}

/// A description of each circle: its modules, and then a line for each of its imports.
fn circles_in(src: &Path) -> Vec<String> {
    let imports = imports_of(src);
    let mut described = BTreeSet::new();
    let mut circles = Vec::new();
    for circle in imports.keys().filter_map(|start| circle_through(&imports, start)) {
        if described.insert(BTreeSet::from_iter(circle.clone())) {
            let mut lines = vec![circle.join(" -> ")];
            lines.extend(circle.windows(2).map(|pair| format!("  {}", imports[pair[0]][pair[1]])));
            circles.push(lines.join("\n"));
        }
    }
    circles
}

#[test]
fn no_crate_has_a_circle_of_imports() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates");
    let mut found = Vec::new();
    for entry in fs::read_dir(crates).unwrap().map(Result::unwrap) {
        let name = entry.file_name();
        let circles = circles_in(&entry.path().join("src"));
        found.extend(circles.iter().map(|circle| format!("{}: {circle}", name.display())));
    }
    assert!(found.is_empty(), "move what is shared into the lower module:\n{}", found.join("\n"));
}

/// The circles of a crate in which `high` imports `low`, and `low`'s one file has this text.
fn circles_with(low: &str) -> Vec<String> {
    let root = r#"
        mod high;
        #[path = "other/mod.rs"]
        mod low;
        pub use high::{Tower, parts::Roof as Top};
        pub use low::Stone;
    "#;
    let src = tempfile::tempdir().unwrap();
    fs::create_dir(src.path().join("other")).unwrap();
    let files = [
        ("lib.rs", root),
        ("high.rs", "use crate::Stone;"),
        ("other/mod.rs", "mod inner; #[cfg(test)] mod tests;"),
        ("other/inner.rs", low),
    ];
    for (name, text) in files {
        fs::write(src.path().join(name), text).unwrap();
    }
    circles_in(src.path())
}

#[test]
fn a_circle_is_found_however_its_import_is_written() {
    let imports = [
        "use crate::high::Tower;",
        "use crate::{Stone, Tower};",
        "use crate::{Stone, high::{self, parts}};",
        "use crate::Top;",
        "use crate::*;",
        "use super::super::Tower;",
        "mod deeper { use super::super::super::high; }",
        "fn f() { vec![crate::Tower::new::<u8>()]; }",
        "#[cfg(test)] fn f() {} use crate::Tower;",
    ];
    for import in imports {
        let circles = circles_with(import);
        assert_eq!(circles.len(), 1, "{import}");
        assert!(circles[0].starts_with("high -> low -> high\n  high.rs has crate::Stone\n"));
    }
}

#[test]
fn comments_tests_and_a_folders_own_items_are_not_imports() {
    let harmless = [
        "// use crate::Tower;",
        "/// See [`Tower`](crate::Tower).\npub(crate) struct Stone;",
        "const TEXT: &str = \"crate::Tower\";",
        "#[cfg(test)] mod tests { use crate::Tower; }",
        "#[cfg(test)] use crate::{Top, Tower};",
        "use super::Tower;",
        "mod deeper { use super::super::Tower; }",
    ];
    for text in harmless {
        assert_eq!(circles_with(text), Vec::<String>::new(), "{text}");
    }
}
