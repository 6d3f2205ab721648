//! What a subtitle covers, read in a frame of the same shot that has no subtitle.

use crate::judge::TextReader;
use crate::picture;
use frameaudit_core::observation::TextLine;
use frameaudit_core::rect::Rect;
use frameaudit_core::subtitle::stays_beneath;

pub(super) fn read(
    reader: &dyn TextReader,
    frame: &[u8],
    bare: &[u8],
    subtitle: Rect,
) -> Result<Vec<TextLine>, String> {
    let decode = |jpeg| picture::decode(jpeg).map_err(|error| error.to_string());
    let bare = decode(bare)?;
    let bounds = picture::bounds(&bare);
    // The whole width, so that a long line is read whole.
    let band = subtitle.grown(bounds.width, bounds.width.min(bounds.height) / 20).intersection(bounds);
    let mut lines = reader.read(&bare, band, Some(subtitle))?;
    lines.retain(|line| line.area.touches(subtitle) && !line.text.is_empty());
    if !lines.is_empty() {
        let (bare, frame) = (picture::luma(&bare), picture::luma(&decode(frame)?));
        lines.retain(|line| stays_beneath(&bare, &frame, line.area, subtitle));
    }
    Ok(lines)
}
