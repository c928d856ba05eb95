//! The summary as a bar chart in SVG.

use crate::report::Report;

const LEFT: f64 = 110.0;
const WIDTH: f64 = 560.0;
const TOP: f64 = 84.0;
const ROW: f64 = 46.0;
const SERIES: [(&str, &str); 3] = [
    ("#2f8f46", "Cuesta"),
    ("#8fc79a", "Cuesta with ambient occlusion"),
    ("#9aa3ad", "fastest peer, without"),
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

pub(crate) fn draw(report: &Report) -> String {
    let lines: Vec<_> = report.summary.iter().filter(|line| line.scene != "typical").collect();
    let longest = lines.iter().map(|line| line.greedy.max(line.with_occlusion)).fold(1.0, f64::max);
    let height = TOP + ROW * lines.len() as f64;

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
        &format!("{}, {}, one thread. Longer is better.", report.processor, report.simd),
    );
    for ((color, name), x) in SERIES.into_iter().zip([LEFT, LEFT + 80.0, LEFT + 300.0]) {
        svg += &(bar(x, 56.0, 11.0, color) + &text(x + 16.0, 66.0, "", name));
    }
    for (row, line) in (0..).zip(lines) {
        let top = TOP + ROW * f64::from(row);
        svg += &text(LEFT - 10.0, top + 22.0, " font-size=\"13\" text-anchor=\"end\"", &line.scene);
        for ((index, (color, _)), speed) in
            (0..).zip(SERIES).zip([line.greedy, line.with_occlusion, 1.0])
        {
            let (y, width) = (top + 12.0 * f64::from(index), WIDTH * speed / longest);
            svg += &(bar(LEFT, y, width, color)
                + &text(LEFT + width + 5.0, y + 10.0, "", &format!("{speed:.1}×")));
        }
    }
    svg + "</svg>"
}
