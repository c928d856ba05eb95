//! Reports on standard output, and files that appear whole or not at all.

use std::{
    io::{self, Write},
    path::Path,
};

use anyhow::Context;
use serde_json::Value;

/// Prints an object as one line of JSON, or as a field on each line.
pub(crate) fn report(json: bool, report: &Value) -> io::Result<()> {
    let mut out = io::stdout().lock();
    match report.as_object() {
        Some(fields) if !json => {
            let width = fields.keys().map(String::len).max().unwrap_or(0);
            for (name, value) in fields {
                writeln!(out, "{name:width$}  {}", plain(value))?;
            }
        }
        _ => writeln!(out, "{report}")?,
    }
    out.flush()
}

/// Tells the user something that is not an error, on standard error.
pub(crate) fn note(text: &str) {
    let _ = writeln!(io::stderr(), "note: {text}");
}

/// A value as a person would write it.
pub(crate) fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
        Value::Number(number) if number.is_f64() => {
            let digits = format!("{:.6}", number.as_f64().unwrap_or_default());
            digits.trim_end_matches('0').trim_end_matches('.').to_owned()
        }
        Value::Null => "none".to_owned(),
        other => other.to_string(),
    }
}

fn temporary_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Opened by hand, so that the file gets the usual permissions and not a temporary's.
    tempfile::Builder::new()
        .prefix(".cuesta")
        .make_in(folder, |path| std::fs::File::create_new(path))
}

/// Finds out before a long job, and not after it, that its file cannot be written.
pub(crate) fn check_writable(path: &Path) -> anyhow::Result<()> {
    anyhow::ensure!(!path.is_dir(), "{}: cannot be written: it is a folder", path.display());
    temporary_beside(path)
        .map(drop)
        .with_context(|| format!("{}: cannot be written", path.display()))
}

/// Writes a temporary file, and gives it its name only when it is complete.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let write = || -> io::Result<()> {
        let mut file = temporary_beside(path)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("{}: cannot be written", path.display()))
}
