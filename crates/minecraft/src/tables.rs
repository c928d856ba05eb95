//! Reading the tables of `data`.

/// Its lines, but for comments and empty ones.
pub(crate) fn rows(table: &'static str) -> impl Iterator<Item = &'static str> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// A pattern is a name, with perhaps a `*` for anything at either end.
pub(crate) fn fits(pattern: &str, name: &str) -> bool {
    let text = pattern.trim_matches('*');
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => name.contains(text),
        (true, false) => name.ends_with(text),
        (false, true) => name.starts_with(text),
        (false, false) => name == text,
    }
}

/// In a table whose rows are a value and then patterns: the first value that has a pattern for a name.
pub(crate) fn look_up(table: &'static str, name: &str) -> Option<&'static str> {
    rows(table).find_map(|row| {
        let mut words = row.split_ascii_whitespace();
        words.next().filter(|_| words.any(|pattern| fits(pattern, name)))
    })
}

/// The same, with what the pattern's `*` stood for in place of each `*` of the value.
pub(crate) fn rewrite(table: &'static str, name: &str) -> Option<String> {
    rows(table).find_map(|row| {
        let mut words = row.split_ascii_whitespace();
        let value = words.next()?;
        let text = words.find(|pattern| fits(pattern, name))?.trim_matches('*');
        let rest = name.strip_suffix(text).or(name.strip_prefix(text)).unwrap_or(name);
        Some(value.replace('*', rest))
    })
}

/// From `rrggbb`.
pub(crate) fn color(hex: &str) -> Option<[u8; 3]> {
    let [_, color @ ..] = u32::from_str_radix(hex, 16).ok()?.to_be_bytes();
    Some(color)
}
