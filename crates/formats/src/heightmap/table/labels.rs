//! Whether a table's first row or column, though it is all numbers, only counts the others.

/// Whether the first of a table's rows, or of its columns, is labels. `nth(n)` gives each of them.
/// Returns `None` if it cannot be told.
///
/// Labels count up in ones from 0 or 1. Heights can too, on a ramp, but then the next row is like
/// them; labels have nothing to do with the row beside them.
pub(super) fn first_is_labels(nth: impl Fn(usize) -> Option<Vec<f32>>) -> Option<bool> {
    let (Some(first), Some(second)) = (nth(0), nth(1)) else { return Some(false) };
    let looks_like_labels = first.len() >= 3 && [0.0, 1.0].contains(&first[0]) && counts_up(&first);
    if !looks_like_labels || counts_up(&second) {
        return Some(false);
    }
    let first_step = total_difference(&first, &second);
    let second_step = total_difference(&second, &nth(2)?);
    if first_step > 4.0 * second_step {
        Some(true)
    } else if first_step <= second_step {
        Some(false)
    } else if second.iter().all(|value| value.is_nan()) {
        Some(true)
    } else {
        None
    }
}

fn counts_up(values: &[f32]) -> bool {
    values.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
}

/// The sum of the absolute differences, wherever both have data.
fn total_difference(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).filter(|difference| !difference.is_nan()).sum()
}

/// Whether values rise or fall by one constant step, as coordinates do.
pub(super) fn steps_evenly(values: &[f32]) -> bool {
    let [first, second, ..] = values else { return false };
    let step = second - first;
    step != 0.0
        && values.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() <= 0.02 * step.abs())
}
