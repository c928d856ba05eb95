//! Finds a file whose name was written on another system: in any letter case, with either slash.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

/// How similar a name must be, from 0 to 1, to be offered for a misspelt one.
const MIN_SIMILARITY: f64 = 0.6;

/// An entry of a folder.
struct Candidate {
    name: String,
    /// 1 if it differs from the wanted name only in letter case.
    similarity: f64,
}

/// The file that a name means, or else advice for the pack's author.
pub(super) fn find_file(folder: &Path, name: &str) -> Result<PathBuf, String> {
    let mut path = folder.to_owned();
    for part in Path::new(&name.replace('\\', "/")).components() {
        if let Component::Normal(wanted) = part
            && !path.join(part).exists()
        {
            let candidates = most_similar_first(&path, &wanted.to_string_lossy());
            path.push(choose(&candidates, name)?);
        } else {
            path.push(part);
        }
    }
    Ok(path)
}

fn most_similar_first(folder: &Path, wanted: &str) -> Vec<Candidate> {
    let wanted = wanted.to_lowercase();
    // The dot makes an empty path the working folder.
    let Ok(entries) = fs::read_dir(folder.join(".")) else { return Vec::new() };
    let mut candidates = Vec::new();
    for entry in entries.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let similarity = strsim::normalized_levenshtein(&wanted, &name.to_lowercase());
        candidates.push(Candidate { name, similarity });
    }
    candidates.sort_by(|a, b| b.similarity.total_cmp(&a.similarity).then(a.name.cmp(&b.name)));
    candidates
}

/// The one candidate that matches, or else advice about the whole `name`.
fn choose<'a>(candidates: &'a [Candidate], name: &str) -> Result<&'a str, String> {
    match candidates {
        [best, next, ..] if next.similarity == 1.0 => {
            Err(format!("{name:?} could be {:?} or {:?}; write one exactly", best.name, next.name))
        }
        [best, ..] if best.similarity == 1.0 => Ok(&best.name),
        [best, ..] if best.similarity >= MIN_SIMILARITY => {
            Err(format!("there is no {name:?}; did you mean {:?}?", best.name))
        }
        _ => Err(format!("there is no {name:?}; give its path from the pack's folder")),
    }
}
