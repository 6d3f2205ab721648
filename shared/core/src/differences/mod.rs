//! How a render differs from the one that a person has approved.
//!
//! The pictures, the text and the words of the two are each aligned by themselves, since a backdrop may run on while
//! the voice is edited. Each gives changes, and `joining` makes one of those that come from one edit.

mod clock;
mod joining;
mod looks;
mod picture_path;
mod pictures;
mod pixels;
mod sequences;
mod sound;
mod text;
mod words;

use crate::picture::rect::Rect;
use crate::record::{Record, Tile};
use crate::time::Span;
use crate::words::{WORD, joined, letters};
use clock::{AFTER, BEFORE, Clock};
use pictures::Pictures;
use schemars::JsonSchema;
use sequences::Sequences;
use serde::{Deserialize, Serialize};
use text::Screens;

/// A record, with its sheets decoded.
pub struct Render {
    pub record: Record,
    /// In order.
    pub tiles: Vec<Tile>,
}

/// What has changed. Where one explains another, the first here is listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum What {
    /// A scene is in another place.
    Moved,
    Added,
    Removed,
    Picture,
    Words,
    Voice,
    Text,
    /// Text has another typeface, size or colour.
    Look,
    /// Of the picture.
    Part,
    Level,
    Music,
    CaptionTimes,
    /// A stretch is longer or shorter.
    Length,
}

/// Each pair has the approved render's first.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub what: What,
    pub spans: [Span; 2],
    /// Words or a figure, where there are any.
    pub words: [String; 2],
    /// In thousandths of the frame.
    pub area: Option<Rect>,
}

impl Change {
    fn new(what: What, spans: [Span; 2]) -> Change {
        Change { what, spans, words: Default::default(), area: None }
    }
}

/// In order of their start in `render`.
pub fn between(approved: &Render, render: &Render) -> Vec<Change> {
    let records = [&approved.record, &render.record];
    if records[BEFORE].sha256 == records[AFTER].sha256 {
        return Vec::new();
    }
    let (screens, heard) = (Screens::of(records), Sequences::of(records.map(Record::heard_words)));
    let pictures = Pictures::of([approved, render], &screens);
    let (by_picture, by_text, by_voice) = (pictures.clock(), screens.clock(), Clock::steadied(&heard.anchors()));
    let is_narrated = by_voice.0.len() >= 5;
    let by_sound = if is_narrated { &by_voice } else { &by_picture };
    let for_text = if by_text.0.is_empty() { [&by_picture, &by_text] } else { [&by_text, &by_picture] };
    let same_lines = looks::same_lines(&screens, &for_text);

    let mut changes: Vec<Change> =
        pictures.changes().into_iter().map(|change| with_narration(change, records)).collect();
    changes.extend(screens.rewritten(&for_text, &pictures));
    changes.extend(looks::changes(&same_lines, &pictures));
    changes.extend(screens.retimed(&same_lines, by_sound));
    changes.extend(words::changes(records, &heard, by_sound));
    changes.extend(sound::changes(records, by_sound));
    // The voice sets a narrated film's length, and a backdrop only fills it.
    changes.extend(by_sound.with_ends(records.map(|record| record.duration)).jumps());
    changes.extend(by_picture.jumps());
    joining::as_edits(changes).into_iter().map(|edit| described(edit, &screens)).collect()
}

/// A scene is known by what is said in it.
fn with_narration(change: Change, records: [&Record; 2]) -> Change {
    let said = |side: usize| {
        let (record, span) = (records[side], change.spans[side]);
        let words = if record.scripted.is_empty() { record.heard_words() } else { &record.scripted };
        joined(words.iter().filter(|word| span.contains(word.span.middle())).map(|word| word.text.as_str()))
    };
    let is_scene = matches!(change.what, What::Moved | What::Added | What::Removed);
    if is_scene { Change { words: [BEFORE, AFTER].map(said), ..change } } else { change }
}

/// A part of the picture that holds text in only one render is text that has come or gone.
fn described(edit: Change, screens: &Screens) -> Change {
    match (edit.what, edit.area) {
        (What::Part, Some(area)) => {
            let words = [BEFORE, AFTER].map(|side| screens.words_in(side, edit.spans[side], area));
            let [before, after] = words.each_ref().map(|words| letters(words).len());
            let is_text = before.min(after) == 0 && before.max(after) >= WORD;
            if is_text { Change { what: What::Text, words, ..edit } } else { edit }
        }
        (What::Length, _) => {
            Change { words: edit.spans.map(|span| format!("{:.1} s", span.length().seconds())), ..edit }
        }
        _ => edit,
    }
}
