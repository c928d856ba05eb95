//! Documents as the command line asks for them, and the camera that is saved with them.

use std::{path::Path, time::Duration};

use anyhow::{Context, anyhow};
use cuesta_engine::{Answer, CommandError, Document, DocumentError, OpenOptions};
use cuesta_formats::{BlockPack, Source};
use glam::DVec3;

use crate::{
    cli::Options,
    output::note,
    source::{self, Pose, Purpose, has_extension},
};

/// The note that has the last view, as JSON: `[eye, target]`.
const CAMERA: &str = "camera";

/// How long a program that has been asked to end waits for a file that is locked.
pub(crate) const LAST_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    /// All that is read is of one save, until the document's snapshot is ended.
    Read,
    Write,
}

/// Opens a SOURCE of the command line.
pub(crate) fn open(
    name: &Path,
    options: &Options,
    access: Access,
    purpose: Purpose,
) -> anyhow::Result<Document> {
    if has_extension(name, "cuesta") {
        return open_saved(name, source::pack(options)?, options, access, purpose);
    }
    let recipe = source::recipe(name, options, purpose)?;
    let document = Document::from_recipe(recipe, options.world.simd()?);
    with_resources(document.with_context(|| name.display().to_string())?, options)
}

/// Opens what the command line did not name. `--blocks` was not meant to replace its stored pack.
pub(crate) fn open_next(name: &Path, options: &Options) -> anyhow::Result<Document> {
    if has_extension(name, "cuesta") {
        open_saved(name, None, options, Access::Write, Purpose::View)
    } else {
        open(name, options, Access::Write, Purpose::View)
    }
}

fn open_saved(
    name: &Path,
    pack: Option<BlockPack>,
    options: &Options,
    access: Access,
    purpose: Purpose,
) -> anyhow::Result<Document> {
    let read_only = access == Access::Read;
    let mut how = OpenOptions::new()
        .read_only(read_only)
        .snapshot(read_only)
        .streams_scene(purpose == Purpose::View)
        .simd(options.world.simd()?);
    if let Some(pack) = pack {
        how = how.pack(pack);
    }
    let document = how.open(name)?;
    if !options.world.resources.is_empty() && matches!(source(&document), Some(Source::Import(_))) {
        let advice = "it keeps the look that it was made with; --resources is only for the blocks that are new to it";
        note(&format!("{}: {advice}", name.display()));
    }
    with_resources(document, options)
}

fn with_resources(mut document: Document, options: &Options) -> anyhow::Result<Document> {
    document.set_resources(source::minecraft::resources(options)?);
    Ok(document)
}

/// Adds what to type instead, to the errors that the command line can cure.
pub(crate) fn with_advice(error: DocumentError) -> anyhow::Error {
    match error {
        DocumentError::NoFile => anyhow!("{error}; make one with `cuesta new`"),
        DocumentError::ClosedBoard(_) => anyhow!("{error}; leave out --edges"),
        _ => error.into(),
    }
}

/// Runs an edit command. Files are also looked for in `folder`.
pub(crate) fn run(document: &mut Document, line: &str, folder: &Path) -> anyhow::Result<Answer> {
    document.run_from(line, folder).map_err(|error| match error {
        CommandError::Save(error) => with_advice(error),
        _ => error.into(),
    })
}

pub(crate) fn source(document: &Document) -> Option<&Source> {
    document.recipe().map(|recipe| &recipe.source)
}

pub(crate) fn pack(document: &Document) -> Option<&BlockPack> {
    document.recipe()?.pack.as_ref()
}

pub(crate) fn is_board(document: &Document) -> bool {
    matches!(source(document), Some(Source::Board(_)))
}

/// The view that the options ask for, or else the saved one, or else a good one.
pub(crate) fn pose(document: &Document, options: &Options) -> anyhow::Result<Pose> {
    let picture = &options.picture;
    let Pose { eye, mut target } = match (picture.eye.zip(picture.target), saved_pose(document)?) {
        (Some((eye, target)), _) => Pose { eye, target },
        (None, Some(saved)) => saved,
        (None, None) => source::good_view(source(document), &document.world, options)?,
    };
    // On endless land, an eye given alone keeps the direction of the view.
    if document.world.bounds().is_none() {
        target += picture.eye.map_or(DVec3::ZERO, |given| given - eye);
    }
    Ok(Pose { eye: picture.eye.unwrap_or(eye), target: picture.target.unwrap_or(target) })
}

fn saved_pose(document: &Document) -> anyhow::Result<Option<Pose>> {
    let json = match document.world.note(CAMERA) {
        Ok(json) => json,
        Err(error) if error.is_transient() => return Err(error.into()),
        Err(error) => {
            let path = document.file().map(|file| file.path()).unwrap_or_default();
            note(&format!("{}: its saved view is damaged: {error}", path.display()));
            None
        }
    };
    let points: Option<[[f64; 3]; 2]> = json.and_then(|json| serde_json::from_slice(&json).ok());
    Ok(points.map(|[eye, target]| Pose { eye: eye.into(), target: target.into() }))
}

/// The next save has this view.
pub(crate) fn keep_pose(document: &mut Document, Pose { eye, target }: Pose) {
    if document.file().is_some() {
        let json = serde_json::json!([eye.to_array(), target.to_array()]).to_string();
        document.world.pin_note(CAMERA, Some(json.as_bytes()));
    }
}

pub(crate) fn note_damage(document: &mut Document) {
    for text in document.take_damage_reports() {
        note(&text);
    }
}
