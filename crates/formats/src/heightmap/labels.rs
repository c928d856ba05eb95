//! Whether a table's first row or column, though it is all numbers, only counts the others.

/// `line(n)` gives the table's `n`th row, or its `n`th column. Returns `None` if it cannot be told.
///
/// Labels count up in ones from 0 or 1. Heights can too, on a ramp, but then the next line is like
/// them; labels have nothing to do with the line beside them.
pub(super) fn first_is_labels(line: impl Fn(usize) -> Option<Vec<f32>>) -> Option<bool> {
    let (Some(first), Some(second)) = (line(0), line(1)) else { return Some(false) };
    let counts_up = |values: &[f32]| values.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    if first.len() < 3
        || ![0.0, 1.0].contains(&first[0])
        || !counts_up(&first)
        || counts_up(&second)
    {
        return Some(false);
    }
    let gap = |a: &[f32], b: &[f32]| {
        a.iter().zip(b).map(|(a, b)| (a - b).abs()).filter(|gap| !gap.is_nan()).sum::<f32>()
    };
    let third = line(2)?;
    match (gap(&first, &second), gap(&second, &third)) {
        (jump, step) if jump > 4.0 * step => Some(true),
        (jump, step) if jump <= step => Some(false),
        _ if second.iter().all(|value| value.is_nan()) => Some(true),
        _ => None,
    }
}

/// Whether values rise or fall by one constant step, as coordinates do.
pub(super) fn steps_evenly(values: &[f32]) -> bool {
    let [first, second, ..] = values else { return false };
    let step = second - first;
    step != 0.0
        && values.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() <= 0.02 * step.abs())
}
