//! What a render shows and says, in a form that is small and does not depend on its encoding or its size.
//!
//! Every audit stores one. An approval is that record with fewer tiles, and with thumbnails for people.

mod blob;
mod spectrum;
mod tiles;

pub use blob::Blob;
pub use spectrum::{BANDS, Moment, Spectrum};
pub use tiles::{Outline, SIDE, Tile, TileTaker, key_tiles};

use crate::align::tracks::ScriptKind;
use crate::align::{Alignment, Utterance};
use crate::document::Document;
use crate::limits::LONGEST_FILM;
use crate::picture::rect::Rect;
use crate::picture::yuv::Colour;
use crate::text::Line;
use crate::time::{MOMENT, Span, Time};
use crate::voice::curve::Curve;
use serde::{Deserialize, Serialize};

/// Among an audit's files.
pub const RECORD_NAME: &str = "record.json";
/// Areas are in thousandths of the frame's width and height.
pub const FRAME: Rect = Rect { x: 0, y: 0, width: 1000, height: 1000 };

/// More than the longest film has.
const MOST_TILES: usize = 40_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub version: u32,
    pub sha256: String,
    /// Of the picture or the sound, whichever lasts longer.
    pub duration: Time,
    /// The frame's width over its height.
    pub aspect: f32,
    pub cuts: Vec<Time>,
    /// In order of start. `None` if no text was read.
    pub lines: Option<Vec<Writing>>,
    /// Where captions seem to come and go, in a film whose text was not read.
    pub lettering: Option<Rect>,
    pub script_kind: Option<ScriptKind>,
    /// What the script has the voice say.
    pub scripted: Vec<Word>,
    /// `None` if a film with sound was not listened to.
    pub heard: Option<Vec<Word>>,
    /// Of the voice.
    pub language: String,
    pub speech: Vec<Span>,
    /// Empty for a silent film, as is the spectrum.
    pub loudness: Curve,
    pub spectrum: Spectrum,
    pub sheets: Vec<Sheet>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub thumbnails: Vec<Thumbnail>,
}

impl Document for Record {
    const KIND: &'static str = "record of a render";

    /// Indenting would double its size.
    fn to_json(&self) -> Vec<u8> {
        let mut json = serde_json::to_vec(self).expect("a record has only string keys");
        json.push(b'\n');
        json
    }
}

/// A line of text that stands still.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Writing {
    /// Empty for a caption that could not be read.
    pub text: String,
    pub span: Span,
    /// The OCR's box.
    pub area: Rect,
    pub is_caption: bool,
    /// Its reading has no slip.
    pub is_certain: bool,
    /// Of its letters, in thousandths of the frame's.
    pub width: i32,
    pub colour: Option<Colour>,
    /// As in [`crate::text::appearance::Appearance`].
    pub profile: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Word {
    pub text: String,
    pub span: Span,
    /// In percent.
    pub sureness: u8,
}

/// Tiles, one under another in a grey JPEG: the three planes of each, as rows of [`SIDE`] levels.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub times: Vec<Time>,
    pub jpeg: Blob,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Thumbnail {
    pub time: Time,
    pub jpeg: Blob,
}

impl Record {
    /// All that the tracks hold.
    pub fn of(film: &Alignment, sha256: &str) -> Record {
        let (tracks, bounds) = (film.tracks, film.tracks.picture.bounds);
        let was_read = tracks.text.as_ref().is_some_and(|text| !text.is_weak);
        let was_heard = tracks.voice.is_some() || tracks.sound.is_none();
        let passages = tracks.voice.iter().flat_map(|voice| &voice.passages);
        let longest = passages.max_by_key(|passage| passage.words.len());
        let scripted = film.meant.iter().filter(|_| tracks.script.is_some()).flat_map(scripted_words);
        Record {
            version: Record::VERSION,
            sha256: sha256.to_owned(),
            duration: tracks.length(),
            aspect: bounds.width as f32 / bounds.height.max(1) as f32,
            cuts: tracks.picture.cuts.clone(),
            lines: was_read.then(|| standing_lines(film)),
            lettering: tracks.picture.lettering_zone.filter(|_| !was_read).map(|zone| zone.rescaled(bounds, FRAME)),
            script_kind: tracks.script_kind(),
            scripted: scripted.collect(),
            heard: was_heard.then(|| heard_words(film)),
            language: longest.map(|passage| passage.language.clone()).unwrap_or_default(),
            speech: tracks.voice.as_ref().map(|voice| voice.speech.clone()).unwrap_or_default(),
            loudness: tracks.sound.as_ref().map(|sound| sound.curve.clone()).unwrap_or_default(),
            ..Record::default()
        }
    }

    /// For a record that comes from a file: whether its figures are such as an audit gives.
    pub fn is_sound(&self) -> bool {
        let times = self.sheets.iter().flat_map(|sheet| &sheet.times);
        let mut areas = self.writings().iter().map(|line| line.area).chain(self.lettering);
        let is_near_frame =
            |area: Rect| [area.x, area.y, area.width, area.height].iter().all(|edge| (-2000..=2000).contains(edge));
        (Time::ZERO..=LONGEST_FILM * 2).contains(&self.duration)
            && self.cuts.is_sorted()
            && times.clone().is_sorted()
            && (1..=MOST_TILES).contains(&times.count())
            && areas.all(is_near_frame)
    }

    pub fn span(&self) -> Span {
        Span::new(Time::ZERO, self.duration)
    }

    pub fn writings(&self) -> &[Writing] {
        self.lines.as_deref().unwrap_or_default()
    }

    pub fn heard_words(&self) -> &[Word] {
        self.heard.as_deref().unwrap_or_default()
    }
}

fn standing_lines(film: &Alignment) -> Vec<Writing> {
    let bounds = film.tracks.picture.bounds;
    let writing = |line: &Line, is_caption: bool| Writing {
        text: if line.reading.is_legible() { line.reading.text.clone() } else { String::new() },
        span: line.span,
        area: line.area.rescaled(bounds, FRAME),
        is_caption,
        is_certain: line.reading.is_legible() && line.reading.is_certain(),
        width: line.letters_area().rescaled(bounds, FRAME).width,
        colour: line.appearance.colour,
        profile: line.appearance.profile.clone(),
    };
    let captions = film.captions.all().flat_map(|block| &block.lines).map(|line| writing(line, true));
    let others = film.captions.other_text.iter().flat_map(|block| &block.lines);
    let others = others.filter(|line| line.reading.is_legible() && line.span.length() >= MOMENT / 2 && !line.moves);
    let mut lines: Vec<Writing> = captions.chain(others.map(|line| writing(line, false))).collect();
    lines.sort_by_key(|line| (line.span.start, line.area.y));
    lines
}

/// Always from the first hearing, since which passages are heard again differs from one render to the next.
fn heard_words(film: &Alignment) -> Vec<Word> {
    let words = film.tracks.voice.iter().flat_map(|voice| voice.understood());
    words
        .map(|word| Word { text: word.text.clone(), span: word.span, sureness: (word.probability * 100.0) as u8 })
        .collect()
}

/// A word that was not heard lies between those that were.
fn scripted_words(utterance: &Utterance) -> Vec<Word> {
    let mut words = Vec::new();
    for (at, token) in utterance.words.iter().enumerate() {
        let start = utterance.heard[..at].iter().flatten().next_back().map(|earlier| earlier.end);
        let end = utterance.heard[at..].iter().flatten().next().map(|later| later.start);
        let between = start.zip(end).map(|(start, end)| Span::new(start, end.max(start)));
        let span = utterance.heard[at].or(between).unwrap_or(token.span);
        words.push(Word { text: token.text.clone(), span, sureness: 100 });
    }
    words
}
