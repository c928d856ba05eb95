//! The tags in which GDAL says what a band's numbers mean.

use tiff_reader::Ifd;

use crate::{HeightmapError, heightmap::spacing::unit_named};

/// XML, with an `Item` for each fact about the file or one of its bands.
const GDAL_METADATA: u16 = 42_112;
const GDAL_NO_DATA: u16 = 42_113;

/// Of the first band. A height is `sample * scale + offset`.
pub(super) struct Metadata {
    pub(super) no_data: Option<f64>,
    pub(super) scale: f64,
    pub(super) offset: f64,
    /// The metres in a unit of height.
    pub(super) unit: Option<f64>,
}

impl Metadata {
    pub(super) fn read(tags: &Ifd) -> Result<Self, HeightmapError> {
        let text = |code| Some(tags.tag(code)?.value.as_str()?.trim_matches(['\0', ' ']));
        let no_data = text(GDAL_NO_DATA).and_then(|text| text.parse().ok());
        let mut metadata = Self { no_data, scale: 1.0, offset: 0.0, unit: None };
        // Other facts may be badly written, and need not be read.
        if let Some(xml) = text(GDAL_METADATA).filter(|xml| xml.contains("role")) {
            metadata.read_items(xml).ok_or_else(|| {
                HeightmapError::Damaged("its scale and offset cannot be read".to_owned())
            })?;
        }
        Ok(metadata)
    }

    fn read_items(&mut self, xml: &str) -> Option<()> {
        let document = roxmltree::Document::parse(xml).ok()?;
        for item in document.descendants().filter(|item| item.attribute("sample") == Some("0")) {
            let text = item.text().unwrap_or_default().trim();
            match item.attribute("role") {
                Some("scale") => self.scale = text.parse().ok()?,
                Some("offset") => self.offset = text.parse().ok()?,
                Some("unittype") => self.unit = unit_named(text),
                _ => {}
            }
        }
        Some(())
    }

    pub(super) fn is_scaled(&self) -> bool {
        self.scale != 1.0 || self.offset != 0.0
    }

    /// Whether the samples are measurements, and not the greys of a picture.
    pub(super) fn describes_numbers(&self) -> bool {
        self.no_data.is_some() || self.is_scaled() || self.unit.is_some()
    }
}
