//! A file in `textures`. If it has a `.mcmeta` file beside it, it may be a sheet of frames.

use std::io::{self, Cursor};

use image::{ImageFormat, ImageReader, RgbaImage, imageops};
use serde::Deserialize;

use super::{JSON_BYTES, Resources, file_name};
use crate::{Cause, error::Limit};

const PNG_BYTES: Limit = Limit { most: 64 << 20, what: "bytes in a texture" };
const PIXELS: Limit = Limit { most: 1 << 24, what: "pixels in a texture" };
/// A larger picture is scaled down, so that all of a pack fits in an atlas.
const MAX_SIDE: u32 = 128;
/// A longer animation keeps this many, evenly spaced.
const MAX_FRAMES: usize = 64;
const TICKS_A_SECOND: u64 = 20;

pub(crate) struct Texture {
    /// At least one. If there are more, they are square.
    pub(crate) frames: Vec<RgbaImage>,
    /// Frames a second.
    pub(crate) rate: u8,
}

#[derive(Deserialize)]
struct Meta {
    animation: Option<Animation>,
}

#[derive(Deserialize)]
struct Animation {
    width: Option<u32>,
    height: Option<u32>,
    /// In ticks.
    frametime: Option<u32>,
    frames: Option<Vec<Frame>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Frame {
    Plain(u32),
    Timed { index: u32, time: Option<u32> },
}

impl Resources {
    pub(crate) fn texture(&self, location: &str) -> io::Result<Option<Texture>> {
        let Some((sheet, meta)) = self.sheet(location)? else { return Ok(None) };
        let moving = meta.and_then(|meta| meta.animation?.cut(&sheet));
        Ok(Some(moving.unwrap_or_else(|| Texture { frames: vec![shrunk(sheet)], rate: 0 })))
    }

    /// The colours of `grass` or `foliage` by climate, at their full size.
    pub(crate) fn color_map(&self, name: &str) -> io::Result<Option<RgbaImage>> {
        Ok(self.sheet(&format!("colormap/{name}"))?.map(|(sheet, _)| sheet))
    }

    fn sheet(&self, location: &str) -> io::Result<Option<(RgbaImage, Option<Meta>)>> {
        let Some(png) = self.asset(file_name("textures", location, "png"), PNG_BYTES)? else {
            return Ok(None);
        };
        let meta = png.pack.asset(&format!("{}.mcmeta", png.name), JSON_BYTES)?;
        Ok(png
            .unless_damaged(decode(&png.bytes))
            .map(|sheet| (sheet, meta.and_then(|it| it.json()))))
    }
}

fn decode(png: &[u8]) -> Result<RgbaImage, Cause> {
    let reader = || ImageReader::with_format(Cursor::new(png), ImageFormat::Png);
    let (width, height) = reader().into_dimensions().map_err(Cause::damaged)?;
    PIXELS.check(u64::from(width) * u64::from(height))?;
    Ok(reader().decode().map_err(Cause::damaged)?.into_rgba8())
}

fn shrunk(picture: RgbaImage) -> RgbaImage {
    let (width, height) = picture.dimensions();
    if width.max(height) <= MAX_SIDE {
        return picture;
    }
    imageops::thumbnail(&picture, width.min(MAX_SIDE), height.min(MAX_SIDE))
}

impl Animation {
    /// `None` if the sheet has none of its frames.
    fn cut(&self, sheet: &RgbaImage) -> Option<Texture> {
        let side = sheet.width().min(sheet.height());
        let (width, height) = match (self.width, self.height) {
            (None, None) => (side, side),
            (width, height) => (width.unwrap_or(sheet.width()), height.unwrap_or(sheet.height())),
        };
        let across = sheet.width().checked_div(width)?;
        let timeline = self.timeline(across * sheet.height().checked_div(height)?);
        let ticks = timeline.last()?.end;
        let count = timeline.len().min(MAX_FRAMES) as u64;
        let rate = ((TICKS_A_SECOND * count + ticks / 2) / ticks) as u8;
        let frame = |step: u64| {
            let index =
                timeline[timeline.partition_point(|shown| shown.end <= step * ticks / count)].index;
            let frame = imageops::crop_imm(
                sheet,
                index % across * width,
                index / across * height,
                width,
                height,
            );
            let side = width.max(height).min(MAX_SIDE);
            imageops::resize(&shrunk(frame.to_image()), side, side, imageops::FilterType::Nearest)
        };
        // What changes less than once a second stands still.
        Some(Texture { frames: (0..if rate == 0 { 1 } else { count }).map(frame).collect(), rate })
    }

    fn timeline(&self, frames_in_sheet: u32) -> Vec<Shown> {
        let in_order = || (0..frames_in_sheet.min(1 << 16)).map(|index| (index, None)).collect();
        let listed = |frame: &Frame| match *frame {
            Frame::Plain(index) => (index, None),
            Frame::Timed { index, time } => (index, time),
        };
        let frames: Vec<_> =
            self.frames.as_ref().map_or_else(in_order, |all| all.iter().map(listed).collect());
        let mut end = 0;
        let show = |(index, time): (u32, Option<u32>)| {
            end += u64::from(time.or(self.frametime).unwrap_or(1).max(1));
            Shown { index, end }
        };
        frames.into_iter().filter(|&(index, _)| index < frames_in_sheet).map(show).collect()
    }
}

/// A frame, and the tick at which the next takes its place.
struct Shown {
    index: u32,
    end: u64,
}
