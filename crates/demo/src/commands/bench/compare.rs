//! One run's figures against another's.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, ensure};
use cuesta_formats::decode_text;
use serde_json::{Map, Value, json};

/// Reads a report. PowerShell's `>` saves one as UTF-16.
pub(super) fn read(path: &Path) -> anyhow::Result<Value> {
    const MAX_BYTES: u64 = 1 << 20;

    let read = || -> anyhow::Result<Value> {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
        let text = decode_text(&bytes).context("this is not text")?;
        let report: Value =
            serde_json::from_str(&text).context("this is not JSON of at most 1 MiB")?;
        ensure!(report["processor"].is_string(), "this is not the output of `cuesta bench --json`");
        Ok(report)
    };
    read().with_context(|| path.display().to_string())
}

/// Every value that is not an object, with its path of names joined by dots.
pub(super) fn leaves(value: &Value) -> Vec<(String, &Value)> {
    let mut all = Vec::new();
    for (name, value) in value.as_object().into_iter().flatten() {
        match value {
            Value::Object(_) => all.extend(
                leaves(value).into_iter().map(|(path, leaf)| (format!("{name}.{path}"), leaf)),
            ),
            _ => all.push((name.clone(), value)),
        }
    }
    all
}

/// The numbers that both runs have, by path.
pub(super) fn changes(old: &Value, new: &Value) -> Value {
    let change = |(path, new): (String, &Value)| {
        let old = path.split('.').fold(old, |value, name| &value[name]);
        let percent = if old == new { 0.0 } else { (new.as_f64()? / old.as_f64()? - 1.0) * 100.0 };
        new.is_number().then(|| (path, json!({ "old": old, "new": new, "percent": percent })))
    };
    leaves(new).into_iter().filter_map(change).collect::<Map<_, _>>().into()
}
