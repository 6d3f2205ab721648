//! What was perceived of a film, and the role that each piece of text was given, for finding out why it was misjudged.

use frameaudit_core::align::tracks::Tracks;
use frameaudit_core::align::{Alignment, Block};
use frameaudit_core::picture::rect::Rect;
use frameaudit_core::time::Span;
use frameaudit_core::words::printable;

fn seconds(span: Span) -> String {
    format!("{:.1}-{:.1}", span.start.seconds(), span.end.seconds())
}

fn block_row(role: &str, block: &Block) -> (Span, String) {
    let Rect { x, y, width, height } = block.area;
    let confidence = block.lines.iter().map(|line| line.reading.confidence).fold(1.0, f32::min);
    let moves = if block.moves() { " moves" } else { "" };
    let lines = block.lines.len();
    (block.span, format!("{role} {width}x{height}+{x}+{y} lines={lines} {confidence:.2}{moves} {}", block.text))
}

/// A row for each block of text, stretch of speech and cue, in order of start.
pub fn of(tracks: &Tracks) -> String {
    let film = Alignment::of(tracks);
    let (captions, picture) = (&film.captions, &tracks.picture);
    let roles = [("CAPTION", &captions.main), ("second", &captions.second), ("other", &captions.other_text)];
    let mut rows: Vec<(Span, String)> = Vec::new();
    for (role, blocks) in roles {
        rows.extend(blocks.iter().map(|block| block_row(role, block)));
    }
    for voice in tracks.voice.iter() {
        rows.extend(voice.speech.iter().map(|&span| (span, format!("voice {}", voice.text_in(span)))));
    }
    rows.extend(tracks.cues().iter().map(|cue| (cue.span(), format!("cue {}", cue.text))));
    rows.extend(picture.graphic.iter().map(|&span| (span, "slide".to_owned())));
    rows.extend(picture.flats.iter().map(|flat| (flat.span, format!("flat at level {}", flat.level))));
    rows.extend(picture.stalls.iter().map(|&span| (span, "stall".to_owned())));
    rows.sort_by_key(|(span, _)| span.start);

    let Rect { width, height, .. } = picture.bounds;
    let heading =
        format!("{width}x{height}, {} s. The captions are sure: {}\n", picture.end.seconds(), captions.are_sure);
    rows.iter().fold(heading, |dump, (span, row)| dump + &seconds(*span) + " " + &printable(row) + "\n")
}
