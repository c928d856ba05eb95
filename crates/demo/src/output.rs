//! Reports on standard output, and notes on standard error.

use std::io::{self, Write};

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
