//! A record's tiles, to and from the JPEGs that hold them.

use crate::picture::{self, UnreadableFrame};
use frameaudit_core::picture::yuv::Yuv;
use frameaudit_core::record::{Blob, SIDE, Sheet, Tile};
use image::ImageFormat;

pub const TILES_A_SHEET: usize = 200;
/// A photo's tile takes under 2 kB, and its levels are good to about 4.
const QUALITY: u8 = 80;
/// Of one tile's three planes.
const ROWS: usize = SIDE * 3 / 2;

#[derive(Debug, thiserror::Error)]
pub enum SheetError {
    #[error(transparent)]
    Unreadable(#[from] UnreadableFrame),
    #[error("a sheet of its pictures has the wrong size")]
    OtherSize,
}

/// Takes from one to [`TILES_A_SHEET`] tiles.
pub fn sheet_of(tiles: &[&Tile]) -> Sheet {
    let levels: Vec<u8> = tiles.iter().flat_map(|tile| &tile.picture.planes).copied().collect();
    let (width, height) = (SIDE as u16, (tiles.len() * ROWS) as u16);
    let jpeg =
        picture::encode_at(QUALITY, |encoder| encoder.encode(&levels, width, height, jpeg_encoder::ColorType::Luma));
    Sheet { times: tiles.iter().map(|tile| tile.time).collect(), jpeg: Blob(jpeg) }
}

pub fn tiles_of(sheets: &[Sheet]) -> Result<Vec<Tile>, SheetError> {
    let mut tiles = Vec::new();
    for Sheet { times, jpeg } in sheets {
        if picture::size_of(&jpeg.0)? != (SIDE as u32, (times.len() * ROWS) as u32) {
            return Err(SheetError::OtherSize);
        }
        let levels = image::load_from_memory_with_format(&jpeg.0, ImageFormat::Jpeg).map_err(UnreadableFrame::from)?;
        for (planes, &time) in levels.into_luma8().chunks_exact(SIDE * ROWS).zip(times) {
            tiles.push(Tile { time, picture: Yuv { width: SIDE, height: SIDE, planes: planes.to_vec() } });
        }
    }
    Ok(tiles)
}

/// Takes a film's tiles as it is decoded, and holds only one sheet of them in the raw.
#[derive(Default)]
pub struct Sheets {
    done: Vec<Sheet>,
    waiting: Vec<Tile>,
}

impl Sheets {
    pub fn push(&mut self, tile: Tile) {
        if self.waiting.len() == TILES_A_SHEET {
            self.close_sheet();
        }
        self.waiting.push(tile);
    }

    pub fn finish(mut self) -> Vec<Sheet> {
        if !self.waiting.is_empty() {
            self.close_sheet();
        }
        self.done
    }

    fn close_sheet(&mut self) {
        let tiles = std::mem::take(&mut self.waiting);
        self.done.push(sheet_of(&tiles.iter().collect::<Vec<_>>()));
    }
}
