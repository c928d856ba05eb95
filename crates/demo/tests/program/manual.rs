//! The manual's commands work as it says, and its links lead somewhere.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::Desk;

#[test]
fn the_pond_of_the_first_guide_is_built_drawn_and_exported() {
    let page = include_str!("../../../../docs/guides/demo.md");
    let (_, section) = page.split_once("## From a script").unwrap();
    let listings: Vec<_> = section
        .split("```")
        .skip(1)
        .step_by(2)
        .map(|text| text.split_once('\n').unwrap().1)
        .collect();
    let desk = Desk::new();
    desk.write("pond.txt", listings[0]);
    for command in listings[1].lines() {
        let output = desk.command(command.strip_prefix("cuesta ").unwrap()).output().unwrap();
        assert!(output.status.success(), "{command}: {output:?}");
    }
    assert_eq!(desk.json("inspect pond.cuesta")["buildings"], 3);
    assert_eq!(image::image_dimensions(desk.path("pond.png")).unwrap(), (640, 360));
    assert!(fs::read(desk.path("pond.glb")).unwrap().starts_with(b"glTF"));
}

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = ["", "docs", "docs/guides"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(root.join(folder)).unwrap());
    files
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .collect()
}

/// The name that GitHub gives to a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&c| c.is_alphanumeric() || c == '-').collect()
}

#[test]
fn every_link_leads_to_a_file_and_to_a_heading_in_it() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for link in text.split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = |text: String| {
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            if !path.exists()
                || !heading.is_empty() && !fs::read_to_string(path).is_ok_and(has_heading)
            {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(pages().len() > 20 && broken.is_empty(), "{broken:#?}");
}
