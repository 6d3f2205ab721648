//! Approvals: making one from an audit, opening one, and where they are kept.

use crate::picture::{self, Picture, UnreadableFrame};
use crate::sheets::{SheetError, TILES_A_SHEET, sheet_of, tiles_of};
use frameaudit_core::differences::Render;
use frameaudit_core::document::{Document, DocumentError};
use frameaudit_core::record::{Blob, Record, Thumbnail, key_tiles};
use frameaudit_core::script::decode_text;
use frameaudit_core::time::Time;

/// Beside the config, or beside any folder above a film in the films bucket.
pub const FOLDER: &str = "frameaudit-approved";
pub const LARGEST_BYTES: u64 = 64 << 20;
/// Thumbnails fill what is left of this. A film has the room of half a minute at least.
const BYTES_A_MINUTE: usize = 270_000;
/// Bytes that the thumbnails may take together, whatever is left.
const THUMBNAIL_BYTES: [usize; 2] = [20_000, 2_000_000];
/// The long side of the thumbnails: the first at which every frame has room.
const THUMBNAIL_SIDES: [u32; 3] = [400, 280, 200];
const THUMBNAIL_QUALITY: u8 = 55;

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("it is larger than the limit of {} MiB", LARGEST_BYTES >> 20)]
    TooLarge,
    #[error(transparent)]
    Document(#[from] DocumentError),
    #[error("its times or places are not those of any film")]
    Unsound,
    #[error(transparent)]
    Sheet(#[from] SheetError),
}

/// An approval, or the record that an audit has stored.
pub fn open(json: &[u8]) -> Result<Render, RecordError> {
    if json.len() as u64 > LARGEST_BYTES {
        return Err(RecordError::TooLarge);
    }
    let record = Record::from_json(decode_text(json).text.as_bytes())?;
    if !record.is_sound() {
        return Err(RecordError::Unsound);
    }
    Ok(Render { tiles: tiles_of(&record.sheets)?, record })
}

/// Where a film's approval is, within [`FOLDER`]. `film` is its path from the folder that holds that one.
pub fn name_of(film: &str) -> String {
    let parts = film.split('/').filter(|part| !matches!(*part, "" | "."));
    let parts: Vec<String> =
        parts.map(|part| if part == ".." { "_".into() } else { part.replace([':', '\\'], "_") }).collect();
    parts.join("/") + ".json"
}

/// Makes an approval, a frame of the audit at a time.
pub struct Approval {
    record: Record,
    frames: Vec<(Time, Picture)>,
}

impl Approval {
    pub fn of(render: Render) -> Approval {
        let sheets = key_tiles(&render.tiles, &render.record.cuts).chunks(TILES_A_SHEET).map(sheet_of).collect();
        Approval { record: Record { sheets, ..render.record }, frames: Vec::new() }
    }

    pub fn add_frame(&mut self, time: Time, jpeg: &[u8]) -> Result<(), UnreadableFrame> {
        self.frames.push((time, shrunk(&picture::decode(jpeg)?, THUMBNAIL_SIDES[0])));
        Ok(())
    }

    pub fn to_json(&self) -> Vec<u8> {
        let minutes = (self.record.duration.seconds() / 60.0).max(0.5);
        let left = ((BYTES_A_MINUTE as f64 * minutes) as usize).saturating_sub(self.record.to_json().len());
        let room = left.clamp(THUMBNAIL_BYTES[0], THUMBNAIL_BYTES[1]);
        let size = |thumbnails: &[Thumbnail]| thumbnails.iter().map(|own| own.jpeg.0.len() * 4 / 3).sum::<usize>();
        let mut thumbnails = Vec::new();
        for side in THUMBNAIL_SIDES {
            thumbnails = self.frames.iter().map(|(time, frame)| thumbnail(*time, frame, side)).collect();
            if size(&thumbnails) <= room {
                break;
            }
        }
        let stride = size(&thumbnails).div_ceil(room).max(1);
        Record { thumbnails: thumbnails.into_iter().step_by(stride).collect(), ..self.record.clone() }.to_json()
    }
}

fn shrunk(frame: &Picture, side: u32) -> Picture {
    let longest = frame.width().max(frame.height()).max(side);
    picture::resize(frame, frame.width() * side / longest, frame.height() * side / longest)
}

fn thumbnail(time: Time, frame: &Picture, side: u32) -> Thumbnail {
    let small = shrunk(frame, side);
    let (width, height) = (small.width() as u16, small.height() as u16);
    let jpeg = picture::encode_at(THUMBNAIL_QUALITY, |encoder| {
        encoder.encode(&small, width, height, jpeg_encoder::ColorType::Rgb)
    });
    Thumbnail { time, jpeg: Blob(jpeg) }
}

#[test]
fn an_approvals_name_never_leaves_its_folder() {
    let names = ["./out/home.mp4", "../../home.mp4", "s3://films/a b.mp4", "/C:/a\\..\\b.mp4"].map(name_of);
    assert_eq!(names, ["out/home.mp4.json", "_/_/home.mp4.json", "s3_/films/a b.mp4.json", "C_/a_.._b.mp4.json"]);
}
