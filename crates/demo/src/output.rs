//! Reports on standard output, and notes on standard error.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde_json::Value;
use tracing_subscriber::{filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

/// Prints the warnings of Cuesta's libraries on standard error.
pub(crate) fn show_warnings() {
    let lines = tracing_subscriber::fmt::layer().without_time().with_target(false);
    let ours = Targets::new().with_target("cuesta", tracing::Level::WARN);
    tracing_subscriber::registry()
        .with(lines.with_writer(io::stderr).log_internal_errors(false))
        .with(ours)
        .init();
}

/// `stem.extension` in a folder, or with the first number that makes it new.
pub(crate) fn free_name(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let name = |n: u32| match n {
        1 => folder.join(format!("{stem}.{extension}")),
        _ => folder.join(format!("{stem}-{n}.{extension}")),
    };
    (1..10_000).map(name).find(|name| !name.exists()).unwrap_or_else(|| name(1))
}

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

pub(crate) fn write_png(path: &Path, image: &image::RgbImage) -> anyhow::Result<()> {
    let mut png = io::Cursor::new(Vec::new());
    image.write_to(&mut png, image::ImageFormat::Png)?;
    Ok(cuesta_formats::write_whole(path, png.get_ref())?)
}
