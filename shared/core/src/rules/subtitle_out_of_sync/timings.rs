//! Each subtitle against the time of its words.

use crate::align::tracks::ScriptKind;
use crate::align::{Alignment, Seen, Token, Utterance};
use crate::rules::Witness;
use crate::share::{LITTLE, SOME, share};
use crate::time::{SECOND, Span, Time, covered, merged};
use crate::voice::USUAL_LETTER;
use crate::words::{letter_count, letters};

/// The speech model sometimes skips a sentence, and stretches a word of the next one over it.
const LONGEST_WORD: Time = Time::from_millis(2000);

pub(super) struct Timing<'a> {
    pub span: Span,
    pub text: &'a str,
    pub letters: usize,
    /// What says when its words are due: the voice or the script.
    pub clock: Witness,
    pub due_at: Time,
    /// How late a viewer finds it. Negative for early.
    pub lateness: Time,
    /// It comes and goes in silence, which bears out that its words are spoken at another time.
    pub is_in_silence: bool,
}

impl<'a> Timing<'a> {
    /// A subtitle is late when its words begin without it. It is early only in so far as it stands over other words,
    /// or leaves before its own are over: one that waits through a pause disturbs nobody.
    fn new(span: Span, text: &'a str, clock: Witness, due: Span, over_other_words: Time) -> Timing<'a> {
        let earliness = over_other_words.max(due.end - span.end);
        let lateness = (span.start - due.start).max(Time::ZERO - earliness);
        let letters = letter_count(&letters(text));
        Timing { span, text, letters, clock, due_at: due.start, lateness, is_in_silence: false }
    }

    pub fn offset(&self) -> Time {
        self.span.start - self.due_at
    }
}

pub(super) fn against_voice<'a>(film: &'a Alignment, speech: &[Span]) -> Vec<Timing<'a>> {
    // Speech that no caption has may be this one's own words, which are outside the frame or were left out.
    let captioned = merged(film.shown.iter().flat_map(|shown| shown.heard.iter().flatten().copied()), Time::ZERO);
    let timing = |shown: &'a Utterance| {
        let spoken = spoken_span(shown)?;
        let over_other_words = covered(&captioned, Span::new(shown.span.start, spoken.start));
        let timing = Timing::new(shown.span, &shown.text, Witness::Voice, spoken, over_other_words);
        Some(match stands_in_silence(shown.span, spoken, speech) {
            true => Timing { lateness: timing.offset(), is_in_silence: true, ..timing },
            false => timing,
        })
    };
    // The first words of a line that is wider than the frame are not known.
    let runs_off = |at: usize| film.captions.main[at].lines[0].area.width >= film.tracks.picture.bounds.width;
    film.shown.iter().filter(|shown| !shown.caption.is_some_and(runs_off)).filter_map(timing).collect()
}

fn spoken_span(utterance: &Utterance) -> Option<Span> {
    let heard = utterance.timed.iter().flatten().copied().reduce(Span::union)?;
    let is_stretched = utterance.heard.iter().flatten().any(|word| word.length() > LONGEST_WORD);
    // Words at either end that have no sure time take their time too.
    let untimed = |words: &mut dyn Iterator<Item = (&Token, &Option<Span>)>| {
        let letters: usize = words.take_while(|(_, time)| time.is_none()).map(|(word, _)| word.letter_count()).sum();
        USUAL_LETTER * letters as i64
    };
    let words = || utterance.words.iter().zip(&utterance.timed);
    let (lead, tail) = (untimed(&mut words()), untimed(&mut words().rev()));
    (utterance.is_heard() && !is_stretched && lead < SECOND).then(|| Span::new(heard.start - lead, heard.end + tail))
}

/// Whether a subtitle misses most of its own words, and has no others under it either.
fn stands_in_silence(shown: Span, spoken: Span, speech: &[Span]) -> bool {
    let others = covered(speech, shown) - covered(speech, shown.intersection(spoken));
    shown.length() >= SECOND && spoken.share_in(shown) < SOME && share(others, shown.length()) <= LITTLE
}

pub(super) fn against_script<'a>(film: &'a Alignment) -> Vec<Timing<'a>> {
    let tracks = film.tracks;
    let timing = |span: Span, text: &'a str, due: Span| Timing::new(span, text, Witness::Script, due, Time::ZERO);
    match tracks.script_kind() {
        None | Some(ScriptKind::Untimed) => return Vec::new(),
        Some(ScriptKind::Subtitles) if tracks.text.is_none() && tracks.picture.lettering_zone.is_some() => {
            return tracks.cues().iter().map(|cue| timing(film.drawn_span(cue), &cue.text, cue.span())).collect();
        }
        Some(_) => {}
    }
    let mut timings = Vec::new();
    let mut free_from = Time::ZERO;
    for cue in &film.cue_matches {
        // Part of a cue has a time of its own only where the script times its words.
        let is_timed = cue.is_whole || film.is_timed(&film.script_words[cue.words.start]);
        if let (Seen::Drawn(caption), true) = (cue.seen, is_timed) {
            // A renderer may hold a cue back until the one before it is over.
            let shown = film.captions.main[caption].span;
            let due = Span::new(cue.due.start.max(free_from.min(shown.start)), cue.due.end);
            timings.push(timing(shown, &cue.written, due));
            free_from = cue.due.end;
        }
    }
    timings
}
