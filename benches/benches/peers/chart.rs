//! The summary as a bar chart in SVG. It shows only built-in scenes.

use crate::{contest::Role, races::Race, report::Report};

const LEFT: f64 = 210.0;
const WIDTH: f64 = 460.0;
const TOP: f64 = 84.0;
const ROW: f64 = 46.0;
const SERIES: [(&str, &str); 3] = [
    ("#2f8f46", "Cuesta"),
    ("#8fc79a", "Both with ambient occlusion"),
    ("#9aa3ad", "The fastest peer"),
];

fn text(x: f64, y: f64, attributes: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x=\"{x:.0}\" y=\"{y:.0}\"{attributes}>{words}</text>\n")
}

fn bar(x: f64, y: f64, width: f64, color: &str) -> String {
    format!(
        "<rect x=\"{x:.0}\" y=\"{y:.0}\" width=\"{width:.1}\" height=\"11\" rx=\"2\" fill=\"{color}\"/>\n"
    )
}

pub(crate) fn draw(report: &Report, races: &[Race]) -> String {
    let speeds = |race| {
        let mean = report.typical(race);
        [mean.speed(Role::Greedy), mean.speed(Role::GreedyWithOcclusion), Some(1.0)]
    };
    let longest = races.iter().flat_map(|&race| speeds(race)).flatten().fold(1.0, f64::max);
    let height = TOP + ROW * races.len() as f64;

    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 730 {height}\" width=\"730\" height=\"{height}\" \
         font-family=\"sans-serif\" font-size=\"11\" fill=\"#24292f\">\n\
         <rect width=\"730\" height=\"{height}\" rx=\"6\" fill=\"#ffffff\"/>\n"
    );
    svg += &text(
        16.0,
        26.0,
        " font-size=\"16\" font-weight=\"bold\"",
        "Greedy meshing speed, as a multiple of the fastest peer",
    );
    svg += &text(
        16.0,
        44.0,
        "",
        &format!(
            "Geometric means over {}. {}, {}, one thread.",
            report.typical_names(),
            report.processor,
            report.simd
        ),
    );
    for ((color, name), x) in SERIES.into_iter().zip([LEFT, LEFT + 80.0, LEFT + 300.0]) {
        svg += &(bar(x, 56.0, 11.0, color) + &text(x + 16.0, 66.0, "", name));
    }
    for (row, &race) in (0..).zip(races) {
        let top = TOP + ROW * f64::from(row);
        svg += &text(
            LEFT - 10.0,
            top + 16.0,
            " font-size=\"13\" text-anchor=\"end\"",
            &race.to_string(),
        );
        let bars = SERIES
            .into_iter()
            .zip(speeds(race))
            .filter_map(|((color, _), speed)| Some((color, speed?)));
        for (index, (color, speed)) in (0..).zip(bars) {
            let y = top + 12.0 * f64::from(index);
            let width = WIDTH * speed / longest;
            svg += &(bar(LEFT, y, width, color)
                + &text(LEFT + width + 5.0, y + 10.0, "", &format!("{speed:.1}×")));
        }
    }
    svg + "</svg>"
}
