//! The captions of a film that has no script, told from titles and watermarks by how they change.

use crate::grey::Grey;
use crate::observation::TextLine;
use crate::rect::Rect;
use crate::script::Cue;
use crate::subtitle::{sort_for_reading, stays_beneath};
use crate::time::{Span, Time};
use crate::words::{letters, likeness};

const SURE_READING: f32 = 0.7;
/// Share of letters on which two readings of one line agree.
const SAME_LINE: f32 = 0.8;
/// Letters a second. Slow speech has about 8, and a title that stands through its scene about 3.
const SLOWEST_SPEECH: f64 = 4.5;
const FASTEST_SPEECH: f64 = 35.0;
/// Share of a line's strokes. Two captions in one font have up to a tenth in common by chance.
pub const SHOWS_THROUGH: f32 = 0.2;
/// The usual pause between a cut and the first word, or the last word and a cut.
const PAUSE_AT_CUT: Time = Time::from_millis(700);
const LEAST_CUES: usize = 3;

/// One line for as long as it stays on screen.
struct Track {
    line: TextLine,
    span: Span,
    /// The first and the last shot that it is seen in.
    shots: (usize, usize),
    /// Its strokes are still there in the picture of the line before or after it.
    shows_through: bool,
    /// It came or left with a cut.
    meets_cut: bool,
}

/// Takes the lines read in the captions' band, moment by moment.
#[derive(Default)]
pub struct Transcript {
    tracks: Vec<Track>,
    /// The tracks of the last moment, and its band.
    open: Vec<usize>,
    band: Option<Grey>,
    shot: usize,
}

/// Texture is sometimes read as one character, and most often as a Chinese one.
fn is_writing(line: &TextLine) -> bool {
    line.confidence >= SURE_READING && !matches!(letters(&line.text)[..], [] | ['\u{80}'..=char::MAX])
}

/// A reader may cut one row of words into several lines.
fn rows_of(mut lines: Vec<TextLine>) -> Vec<TextLine> {
    lines.retain(is_writing);
    lines.sort_by_key(|line| line.area.x);
    let mut rows: Vec<TextLine> = Vec::new();
    for line in lines {
        let (centre, height) = (line.area.centre().1, line.area.height);
        let leads_to_it = |row: &&mut TextLine| {
            (row.area.centre().1 - centre).abs() * 4 <= height
                && (-height..height).contains(&(line.area.x - row.area.right()))
        };
        match rows.iter_mut().find(leads_to_it) {
            Some(row) => (row.text, row.area) = (format!("{} {}", row.text, line.text), row.area.union(line.area)),
            None => rows.push(line),
        }
    }
    rows
}

fn is_same(a: &TextLine, b: &TextLine) -> bool {
    a.area.touches(b.area) && likeness(&letters(&a.text), &letters(&b.text)) >= SAME_LINE
}

/// Whether `later` is `earlier` with more words, as where captions are revealed word by word.
fn grows_into(earlier: &TextLine, later: &TextLine) -> bool {
    earlier.area.touches(later.area) && letters(&later.text).starts_with(&letters(&earlier.text))
}

impl Transcript {
    /// Whether `band` shows the last moment's lines and nothing new, `changed` being where lettering came or left.
    /// A karaoke highlight changes the picture and leaves the letters' edges where they were.
    pub fn still_shows(&self, band: &Grey, changed: Rect) -> bool {
        let areas = || self.open.iter().map(|&track| self.tracks[track].line.area);
        let within = areas()
            .reduce(Rect::union)
            .is_some_and(|all| all.grown(8, 8).intersection(changed).area() * 10 >= changed.area() * 9);
        within
            && self.band.as_ref().is_some_and(|last| areas().all(|area| share_of_edges_kept(last, band, area) >= 0.8))
    }

    /// The last moment's lines stay until `end`.
    pub fn prolong(&mut self, end: Time, shot: usize) {
        for &at in &self.open {
            let track = &mut self.tracks[at];
            (track.span.end, track.shots.1, track.meets_cut) = (end, shot, track.meets_cut || shot != self.shot);
        }
        self.shot = shot;
    }

    /// `lines` are in the band's own pixels.
    pub fn see(&mut self, moment: Span, shot: usize, band: Grey, lines: Vec<TextLine>) {
        let before = std::mem::take(&mut self.open);
        for line in rows_of(lines) {
            let known = before
                .iter()
                .copied()
                .find(|&at| is_same(&self.tracks[at].line, &line) || grows_into(&self.tracks[at].line, &line));
            self.open.push(known.unwrap_or(self.tracks.len()));
            match known.map(|at| &mut self.tracks[at]) {
                Some(track) if (line.text.len(), line.confidence) > (track.line.text.len(), track.line.confidence) => {
                    track.line = line
                }
                Some(_) => {}
                None => self.tracks.push(Track {
                    line,
                    span: moment,
                    shots: (shot, shot),
                    shows_through: false,
                    meets_cut: shot != self.shot,
                }),
            }
        }
        before.iter().for_each(|&track| self.tracks[track].meets_cut |= shot != self.shot);
        self.prolong(moment.end, shot);
        let gone = before.iter().filter(|at| !self.open.contains(at));
        for (&old, &new) in
            gone.flat_map(|old| self.open.iter().filter(|at| !before.contains(at)).map(move |new| (old, new)))
        {
            let (was, is) = (self.tracks[old].line.area, self.tracks[new].line.area);
            if let Some(last) = self.band.as_ref().filter(|_| was.touches(is) && self.tracks[old].shots.1 == shot) {
                let (old_stays, new_was_there) = (
                    stays_beneath(last, &band, was, is, SHOWS_THROUGH),
                    stays_beneath(&band, last, is, was, SHOWS_THROUGH),
                );
                self.tracks[old].shows_through |= old_stays;
                self.tracks[new].shows_through |= new_was_there;
            }
        }
        self.band = Some(band);
    }

    /// Titles, labels and watermarks: lines that outlast other lines' comings and goings, or come back in one shot.
    fn stands(&self, at: usize) -> bool {
        let track = &self.tracks[at];
        let near = || {
            self.tracks[at.saturating_sub(40)..(at + 40).min(self.tracks.len())]
                .iter()
                .filter(|other| !std::ptr::eq(*other, track))
        };
        let outlasted = near().filter(|other| {
            track.span.contains(other.span.start) && other.span.end <= track.span.end && other.span != track.span
        });
        let is_brief = |other: &&Track| other.span.length() * 10 < track.span.length() * 9;
        let outlasts_one_in_the_middle =
            outlasted.clone().any(|other| other.span.start > track.span.start && other.span.end < track.span.end);
        let returns = near().any(|other| {
            other.shots == track.shots && letters(&track.line.text).len() >= 6 && is_same(&other.line, &track.line)
        });
        // Texture behind two captions can make one seem to show through the other, so its timing must be odd as well.
        let is_glimpsed = track.meets_cut && track.span.length() < PAUSE_AT_CUT;
        let pace = letters(&track.line.text).len() as f64 / track.span.length().seconds();
        (track.shows_through && (is_glimpsed || !(SLOWEST_SPEECH..FASTEST_SPEECH).contains(&pace)))
            || returns
            || outlasts_one_in_the_middle
            || outlasted.filter(is_brief).count() >= 3
    }

    /// The captions, if what changes in the band does so at the pace of speech.
    pub fn cues(self) -> Vec<Cue> {
        let mut tracks: Vec<&Track> =
            (0..self.tracks.len()).filter(|&at| !self.stands(at)).map(|at| &self.tracks[at]).collect();
        let mut heights: Vec<i32> = tracks.iter().map(|track| track.line.area.height).collect();
        heights.sort_unstable();
        let usual = heights.get(heights.len() / 2).copied().unwrap_or(0);
        // No upper bound: on a busy picture a reader may draw a caption's box far too tall.
        tracks.retain(|track| track.line.area.height >= usual * 3 / 5);
        // Captions are all centred on one line, or all begin at one.
        let edges: [fn(Rect) -> i32; 2] = [|area| area.centre().0, |area| area.x];
        let aligned_by = |edge: fn(Rect) -> i32| {
            let mut places: Vec<i32> = tracks.iter().map(|track| edge(track.line.area)).collect();
            places.sort_unstable();
            tracks
                .iter()
                .copied()
                .filter(|track| (edge(track.line.area) - places[places.len() / 2]).abs() <= usual * 3 / 2)
                .collect::<Vec<_>>()
        };
        let tracks = edges.map(aligned_by).into_iter().rev().max_by_key(Vec::len).unwrap_or_default();
        let together = |a: &&Track, b: &&Track| a.span.overlap(b.span) > Time::ZERO;
        let cue = |tracks: &[&Track]| {
            let mut lines: Vec<&TextLine> = tracks.iter().map(|track| &track.line).collect();
            sort_for_reading(&mut lines);
            let span = tracks.iter().fold(tracks[0].span, |span, track| span.union(track.span));
            let text = lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
            Cue { start: span.start, end: span.end, text, words: Vec::new() }
        };
        let cues: Vec<Cue> = tracks.chunk_by(together).map(cue).collect();
        let at_speaking_pace =
            cues.iter().filter(|cue| letters(&cue.text).len() as f64 >= cue.span().length().seconds() * SLOWEST_SPEECH);
        if at_speaking_pace.count() >= LEAST_CUES.max(cues.len().div_ceil(2)) { cues } else { Vec::new() }
    }
}

/// Of the strongest edges in `area`, the share that `now` has too, in the same direction.
fn share_of_edges_kept(before: &Grey, now: &Grey, area: Rect) -> f32 {
    let area = area.intersection(before.bounds().grown(-1, 0));
    let (mut edges, mut kept) = (0, 0);
    for (x, y) in area.rows().flat_map(|y| area.columns().map(move |x| (x, y))) {
        let slope = |picture: &Grey| i32::from(picture.at(x + 1, y)) - i32::from(picture.at(x - 1, y));
        let (was, is) = (slope(before), slope(now));
        if was.abs().max(is.abs()) >= 80 {
            edges += 1;
            kept += i32::from(was * is > 0 && was.abs().min(is.abs()) >= 20);
        }
    }
    kept as f32 / edges.max(1) as f32
}
