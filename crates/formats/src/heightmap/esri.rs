//! ESRI ASCII grids: a few lines of keys and values, then the heights.

use super::{Heightmap, HeightmapError, check_size, numbers::Numbers};

/// Each word with its line's number, without comments.
fn words(text: &str) -> impl Iterator<Item = (u64, &str)> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim_start().starts_with('#'));
    lines.flat_map(|(number, line)| line.split_whitespace().map(move |word| (number, word)))
}

pub(super) fn is_esri(text: &str) -> bool {
    words(text).take(14).any(|(_, word)| word.eq_ignore_ascii_case("ncols"))
}

pub(super) fn read(text: &str) -> Result<Heightmap, HeightmapError> {
    const KEYS: [&str; 10] = [
        "ncols",
        "nrows",
        "nodata_value",
        "xllcorner",
        "yllcorner",
        "xllcenter",
        "yllcenter",
        "cellsize",
        "dx",
        "dy",
    ];

    let (mut words, mut header) = (words(text).peekable(), [None; KEYS.len()]);
    while let Some(key) = words
        .peek()
        .and_then(|(_, word)| KEYS.iter().position(|key| key.eq_ignore_ascii_case(word)))
    {
        header[key] = words.nth(1).and_then(|(line, value)| Numbers::default().read(value, line));
    }
    let side = |key: usize| {
        let count = header[key].filter(|count| count.fract() == 0.0 && *count >= 0.0);
        count.map(|count| count as u64).ok_or_else(|| {
            HeightmapError::Damaged(format!("its header has no whole number for {}", KEYS[key]))
        })
    };
    let (columns, rows) = (side(0)?, side(1)?);
    let (width, count) = (check_size(columns, rows)?, (columns * rows) as usize);

    let (mut numbers, mut values) = (Numbers::default(), Vec::new());
    for (line, word) in words {
        let problem = match numbers.read(word, line) {
            Some(value) if values.len() < count => {
                values.push(value);
                continue;
            }
            Some(_) => {
                format!("there are more values than the {columns}×{rows} that the header gives")
            }
            None => format!("{:?} is not a number", word.chars().take(40).collect::<String>()),
        };
        return Err(HeightmapError::Line { line, problem });
    }
    if values.len() < count {
        return Err(HeightmapError::Damaged(format!(
            "it ends in row {} of {rows}",
            values.len() / width + 1
        )));
    }
    numbers.finish()?;
    Ok(Heightmap::of_numbers(width, values, header[2]))
}
