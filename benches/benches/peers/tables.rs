//! The figures as Markdown tables, as `docs/performance.md` has them.

use crate::{
    contest::Role,
    races::Race,
    report::{Mean, RaceResult, Report},
};

/// A column of a race's table.
#[derive(Clone, Copy)]
enum Column {
    Time(Role),
    Speed(Role),
    /// The fastest peer's crate.
    Peer,
    Quads,
}

const COLUMNS: [(&str, Column); 12] = [
    ("Cuesta, ms", Column::Time(Role::Greedy)),
    ("Peer, ms", Column::Time(Role::GreedyPeer)),
    ("Fastest peer", Column::Peer),
    ("Speed", Column::Speed(Role::Greedy)),
    ("AO, ms", Column::Time(Role::GreedyWithOcclusion)),
    ("AO peer, ms", Column::Time(Role::OcclusionPeer)),
    ("With AO", Column::Speed(Role::GreedyWithOcclusion)),
    ("AVX2", Column::Speed(Role::Avx2)),
    ("Portable", Column::Speed(Role::Portable)),
    ("Culled", Column::Speed(Role::Culled)),
    ("Quads", Column::Quads),
    ("Memory floor, ms", Column::Time(Role::Floor)),
];

impl Column {
    fn for_scene(self, result: &RaceResult) -> Option<String> {
        match self {
            Self::Time(role) => Some(milliseconds(result.outcome.fastest(role)?.best_ms)),
            Self::Peer => {
                let name = &result.outcome.fastest(Role::GreedyPeer)?.mesher;
                name.split(' ').next().map(str::to_owned)
            }
            _ => self.for_mean(&Mean { parts: vec![vec![result]] }),
        }
    }

    fn for_mean(self, mean: &Mean) -> Option<String> {
        match self {
            Self::Speed(role) => mean.speed(role).map(times),
            Self::Quads => mean.of(RaceResult::quads).map(more_or_fewer),
            Self::Time(_) | Self::Peer => None,
        }
    }
}

/// To three figures.
fn milliseconds(ms: f64) -> String {
    let decimals = (2.0 - ms.log10().floor()).max(0.0) as usize;
    format!("{ms:.decimals$}")
}

fn times(speed: f64) -> String {
    format!("{speed:.2}×")
}

fn more_or_fewer(ratio: f64) -> String {
    format!("{:+.1}%", (ratio - 1.0) * 100.0).replace('-', "−")
}

fn print_head(first: &str, titles: &[&str]) {
    println!("\n| {first} | {} |", titles.join(" | "));
    println!("|---|{}", "--:|".repeat(titles.len()));
}

fn print_row(first: &str, cells: impl IntoIterator<Item = Option<String>>) {
    let cells: Vec<String> = cells.into_iter().map(Option::unwrap_or_default).collect();
    println!("| {first} | {} |", cells.join(" | "));
}

/// Every mesher in one race on one scene.
pub(crate) fn print_details(result: &RaceResult) {
    let RaceResult { race, scene, outcome, stored_bytes_per_voxel, .. } = result;
    println!(
        "\n{race}: {scene}, {} faces, stored in {stored_bytes_per_voxel:.3} bytes a voxel",
        outcome.faces
    );
    print_head("Mesher", &["Best, ms", "Speed", "Quads", "Rounds"]);
    for row in &outcome.rows {
        let cells = [
            Some(milliseconds(row.best_ms)),
            outcome.speed(row).map(times),
            Some(row.quads.to_string()),
            Some(row.rounds.to_string()),
        ];
        print_row(&row.mesher, cells);
    }
}

/// One race, with a row for each built-in scene.
pub(crate) fn print_race(report: &Report, race: Race) {
    let is_used = |column: Column| report.results_of(race).any(|it| column.for_scene(it).is_some());
    let (titles, columns): (Vec<&str>, Vec<Column>) =
        COLUMNS.into_iter().filter(|&(_, column)| is_used(column)).unzip();
    let print_scene = |result: &RaceResult| {
        print_row(&result.scene, columns.iter().map(|column| column.for_scene(result)))
    };
    let print_mean = |name: &str, mean: Mean| {
        if mean.speed(Role::Greedy).is_some() {
            print_row(name, columns.iter().map(|column| column.for_mean(&mean)));
        }
    };

    println!("\n### {race}");
    print_head("Scene", &titles);
    report.results_of(race).filter(|result| result.is_typical()).for_each(print_scene);
    print_mean("**Geometric mean**", report.typical(race));
    report.results_of(race).filter(|it| !it.is_typical() && !it.is_model).for_each(print_scene);
    let models = report.models(race);
    print_mean(&format!("{} models", models.len()), Mean { parts: vec![models] });
}

/// A row for each race.
pub(crate) fn print_summary(report: &Report, races: &[Race]) {
    let has_models = report.results.iter().any(|result| result.is_model);
    let mut titles = vec!["Speed", "With AO", "Worst", "Worst with AO"];
    if has_models {
        titles.extend(["Speed, counting models", "With AO, counting models"]);
    }
    println!("\n### Against the fastest peer");
    print_head("Race", &titles);
    for &race in races {
        let roles = [Role::Greedy, Role::GreedyWithOcclusion];
        let worst = |role| {
            report.worst(race, role).map(|(scene, speed)| format!("{}, {scene}", times(speed)))
        };
        let mut cells = roles.map(|role| report.typical(race).speed(role).map(times)).to_vec();
        cells.extend(roles.map(worst));
        if has_models {
            cells.extend(roles.map(|role| report.typical_and_models(race).speed(role).map(times)));
        }
        print_row(&race.to_string(), cells);
    }
    let typical = report.typical_names();
    if !typical.is_empty() {
        println!(
            "\nSpeeds are geometric means over {typical}. The worst is of all that was raced."
        );
    }
    if has_models {
        println!("Where models count, they are together one more scene.");
    }
}
