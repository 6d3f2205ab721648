//! A closer look at a subtitle that a reader has found: how its letters look, and what they cover.

use crate::judge::TextReader;
use crate::picture::{self, Picture};
use frameaudit_core::boxes::has_boxes;
use frameaudit_core::captions;
use frameaudit_core::looks::{self, Pixels};
use frameaudit_core::manifest::Frame;
use frameaudit_core::observation::{Reading, TextLine};
use frameaudit_core::rect::Rect;
use frameaudit_core::subtitle::{self, stays_beneath};

/// A picture with this many lines of text is a screen or a dense slide, and may have print too small for a first reading.
const LINES_OF_A_SCREEN: usize = 7;

/// A line that lies squarely under an outlined subtitle still shows about a fifth of its strokes.
const SHOWS_THROUGH: f32 = 0.12;

pub(super) struct Subject<'a> {
    pub frame: &'a Frame,
    pub zone: Option<Rect>,
    pub is_scripted: bool,
    pub jpeg: &'a [u8],
    /// The same shot with no subtitle.
    pub bare: Option<&'a [u8]>,
}

pub(super) fn look(
    reader: &dyn TextReader,
    Subject { frame, zone, is_scripted, jpeg, bare }: Subject,
    mut reading: Reading,
) -> Result<Reading, String> {
    let decode = |jpeg| picture::decode(jpeg).map_err(|error| error.to_string());
    let picture = decode(jpeg)?;
    let (bounds, luma) = (picture::bounds(&picture), picture::luma(&picture));
    // Before a subtitle is called missing, it is looked for in print too small for the first reading.
    if let Some(zone) = zone
        && subtitle::locate(&reading.lines, &frame.subtitle, Some(zone)).is_none()
    {
        let small = reader.read_small_print(&picture, zone.grown(0, zone.height / 4), Some(zone))?;
        let found = subtitle::locate(&small, &frame.subtitle, Some(zone));
        reading.lines.extend(found.into_iter().flat_map(|drawn| drawn.lines).cloned());
    }
    let located = subtitle::locate(&reading.lines, &frame.subtitle, zone);
    let spoken_in = frame.spoken.map(|_| frame.subtitle.as_str());
    let looks = located.as_ref().map(|drawn| looks::measure(&Pixels { bounds, rgb: &picture }, drawn, spoken_in));
    let suspect = located.map(|drawn| drawn.area).or(frame.lettering);
    (reading.looks, reading.has_boxes) = (looks, suspect.is_some_and(|area| has_boxes(&luma, area.grown(4, 6))));

    let Some((area, line_height)) = subtitle::locate_even_garbled(&reading.lines, &frame.subtitle, zone)
        .map(|drawn| (drawn.area, drawn.lines[0].area.height))
    else {
        return Ok(reading);
    };
    let has_small_print = frame.is_graphic && reading.lines.iter().any(|line| line.area.height * 2 < line_height);
    let is_screen = has_small_print || reading.lines.len() >= LINES_OF_A_SCREEN;
    if let Some(bare) = bare {
        let bare = decode(bare)?;
        let bare_luma = picture::luma(&bare);
        if subtitle::has_marks(&bare_luma, area) {
            // With no script, the frame that seems bare may hold a caption that was missed.
            let least_share = if is_scripted { SHOWS_THROUGH } else { captions::SHOWS_THROUGH };
            reading.beneath = lines_at(reader, &bare, area, is_screen)?;
            reading.beneath.retain(|line| stays_beneath(&bare_luma, &luma, line.area, area, least_share));
        }
    }
    if let Some(own) = frame.lettering.filter(|_| bare.is_none() && !is_screen) {
        reading.beneath = sticking_out(reader, &picture, area, own)?;
    }
    if is_screen && reading.beneath.is_empty() {
        let is_small = |line: &TextLine| line.area.height * 3 <= line_height * 2;
        reading.beneath = lines_at(reader, &picture, area, true)?.into_iter().filter(is_small).collect();
    }
    Ok(reading)
}

/// Where cues follow one another with no pause, there is no frame without one. A reader then takes a subtitle and the
/// text that it half covers for one tall line, `merged`, of which only `own` comes and goes.
fn sticking_out(reader: &dyn TextReader, picture: &Picture, merged: Rect, own: Rect) -> Result<Vec<TextLine>, String> {
    let (above, below) = (own.y - merged.y, merged.bottom() - own.bottom());
    if above.min(below) < -own.height / 4 || merged.height * 5 < own.height * 8 {
        return Ok(Vec::new());
    }
    let (top, bottom) = match below > above {
        true => (own.bottom() - own.height / 3, merged.bottom() + own.height / 4),
        false => (merged.y - own.height / 4, own.y + own.height / 3),
    };
    let strip = Rect::from_edges(merged.x - own.height, top, merged.right() + own.height, bottom);
    reader.read_small_print(picture, strip, None)
}

/// The lines that touch `subtitle`. The small print of a screen is found only at the frame's full size.
fn lines_at(
    reader: &dyn TextReader,
    picture: &Picture,
    subtitle: Rect,
    small_print: bool,
) -> Result<Vec<TextLine>, String> {
    let bounds = picture::bounds(picture);
    let margin = bounds.width.min(bounds.height) / 20;
    let mut lines = match small_print {
        true => reader.read_small_print(
            picture,
            subtitle.grown(margin * 2, margin / 2).intersection(bounds),
            Some(subtitle),
        )?,
        // The whole width, so that a long line is read whole.
        false => reader.read(picture, subtitle.grown(bounds.width, margin).intersection(bounds), Some(subtitle))?,
    };
    lines.retain(|line| line.area.touches(subtitle) && !line.text.is_empty());
    Ok(lines)
}
