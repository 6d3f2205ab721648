//! Frames as pixels: decoding, encoding, cutting and scaling.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x3;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};
use frameaudit_core::picture::grey::Grey;
use frameaudit_core::picture::rect::Rect;
use image::imageops;
use jpeg_encoder::Encoder;

pub use image::RgbImage as Picture;

/// Small interface text stays legible at this quality, and a 720p frame takes about 150 kB.
const JPEG_QUALITY: u8 = 88;

#[derive(Debug, thiserror::Error)]
#[error("the frame cannot be read: {0}")]
pub struct UnreadableFrame(#[from] image::ImageError);

pub fn decode(jpeg: &[u8]) -> Result<Picture, UnreadableFrame> {
    Ok(image::load_from_memory_with_format(jpeg, image::ImageFormat::Jpeg)?.into_rgb8())
}

/// Width and height, from the header alone.
pub fn size_of(jpeg: &[u8]) -> Result<(u32, u32), UnreadableFrame> {
    Ok(image::ImageReader::with_format(std::io::Cursor::new(jpeg), image::ImageFormat::Jpeg).into_dimensions()?)
}

pub fn encode(picture: &Picture) -> Vec<u8> {
    let (width, height) = (picture.width() as u16, picture.height() as u16);
    encode_with(|encoder| encoder.encode(picture, width, height, jpeg_encoder::ColorType::Rgb))
}

pub(crate) fn encode_with(
    write: impl FnOnce(Encoder<&mut Vec<u8>>) -> Result<(), jpeg_encoder::EncodingError>,
) -> Vec<u8> {
    encode_at(JPEG_QUALITY, write)
}

pub(crate) fn encode_at(
    quality: u8,
    write: impl FnOnce(Encoder<&mut Vec<u8>>) -> Result<(), jpeg_encoder::EncodingError>,
) -> Vec<u8> {
    let mut jpeg = Vec::new();
    write(Encoder::new(&mut jpeg, quality)).expect("a frame has from 1 to 65,535 pixels a side");
    jpeg
}

pub fn bounds(picture: &Picture) -> Rect {
    Rect::of_size(picture.width() as usize, picture.height() as usize)
}

/// The part of `area` that is inside the picture.
pub fn crop(picture: &Picture, area: Rect) -> Picture {
    let area = area.intersection(bounds(picture));
    imageops::crop_imm(picture, area.x as u32, area.y as u32, area.width as u32, area.height as u32).to_image()
}

pub fn resize(picture: &Picture, width: u32, height: u32) -> Picture {
    let (width, height, whole) = (width.max(1), height.max(1), "a picture has three bytes for each pixel");
    let mut resized = Picture::new(width, height);
    let from = TypedImageRef::<U8x3>::from_buffer(picture.width(), picture.height(), picture).expect(whole);
    let mut to = TypedImage::from_buffer(width, height, &mut resized).expect(whole);
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Bilinear));
    Resizer::new().resize_typed(&from, &mut to, &options).expect("nothing is cropped");
    resized
}

pub fn luma(picture: &Picture) -> Grey {
    let level = |rgb: &[u8]| ((77 * u32::from(rgb[0]) + 150 * u32::from(rgb[1]) + 29 * u32::from(rgb[2])) >> 8) as u8;
    Grey {
        width: picture.width() as usize,
        height: picture.height() as usize,
        pixels: picture.chunks_exact(3).map(level).collect(),
    }
}

/// Fills each column with a blend from the pixel above the area to the one below.
pub fn paint_out(frame: &mut Picture, area: Rect) {
    let area = area.intersection(bounds(frame));
    let (above, below) =
        (area.y.checked_sub(1).filter(|&y| y >= 0), Some(area.bottom()).filter(|&y| y < frame.height() as i32));
    let (above, below) = (above.or(below).unwrap_or(0) as u32, below.or(above).unwrap_or(0) as u32);
    for x in area.columns() {
        let (top, bottom) = (*frame.get_pixel(x as u32, above), *frame.get_pixel(x as u32, below));
        for (step, y) in area.rows().enumerate() {
            let blend = |channel: usize| {
                i32::from(top[channel])
                    + (i32::from(bottom[channel]) - i32::from(top[channel])) * step as i32 / area.height
            };
            frame.get_pixel_mut(x as u32, y as u32).0 = [0, 1, 2].map(|channel| blend(channel) as u8);
        }
    }
}
