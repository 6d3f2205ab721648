//! What is worth a second look, or a second listen, before anything is accused.

use super::{Alignment, Block, Seen, TextMatch, Utterance};
use crate::picture::rect::Rect;
use crate::text::Line;
use crate::time::{Span, Time, covered, meeting, merged, uncovered};
use crate::words::joined;

/// How far from its own time a written line may be spoken, and still be found by a trial.
const TRIAL_MARGIN: Time = Time::from_millis(1000);
/// The gap that a renderer leaves between two captions.
const BLINK: Time = Time::from_millis(300);
/// Less speech is a word or two that were left out on purpose, or a caption that is a little late.
const LEAST_UNCAPTIONED: Time = Time::from_millis(2000);
const LONGEST_TRIAL: Time = Time::from_millis(26_000);

/// Words that were not found in the picture: a cue, or speech in a captioned film.
pub struct Search {
    pub span: Span,
    pub written: String,
    /// Where the nearest caption is.
    pub usual_place: Option<Rect>,
}

impl Search {
    /// Where to look, in order. What `changed` along with the cue may be its letters, or a crowd that moved.
    pub fn places(&self, changed: Option<Rect>) -> Vec<Rect> {
        let is_elsewhere = |usual: &Rect| changed.is_none_or(|changed| !changed.is_level_with(*usual));
        changed.into_iter().chain(self.usual_place.filter(is_elsewhere)).collect()
    }
}

/// Written words to try against the sound of `span`.
pub struct Trial {
    pub span: Span,
    pub language: String,
    pub text: String,
}

impl Alignment<'_> {
    /// The places in the text track of the lines of each caption that was read well, and differs from the script.
    pub fn lines_to_read_again(&self) -> Vec<usize> {
        let Some(text) = &self.tracks.text else { return Vec::new() };
        let place_of = |line: &&Line| {
            let first = text.lines.partition_point(|other| other.span.start < line.span.start);
            (first..text.lines.len()).find(|&at| std::ptr::eq(&text.lines[at], *line))
        };
        let is_doubted = |&(at, block): &(usize, &Block)| {
            self.text_matches[at] == TextMatch::Unread && block.is_legible() && self.showing_of(at).is_some()
        };
        self.captions
            .main
            .iter()
            .enumerate()
            .filter(is_doubted)
            .flat_map(|(_, block)| block.lines.iter().filter_map(place_of))
            .collect()
    }

    pub fn cues_to_search_for(&self) -> Vec<Search> {
        let search = |span: Span, written: String| Search {
            span: span.intersection(self.tracks.picture.span()),
            written,
            usual_place: self.captions.main.iter().min_by_key(|block| block.span.gap(span)).map(|block| block.area),
        };
        let absent = self.showings.iter().filter(|showing| showing.seen == Seen::Absent);
        let mut searches: Vec<Search> = absent.map(|showing| search(showing.due, showing.written.clone())).collect();
        if let Some(voice) =
            self.tracks.voice.as_ref().filter(|_| self.tracks.cues().is_empty() && self.captions.are_sure)
        {
            searches.extend(self.uncaptioned_speech().into_iter().map(|span| search(span, voice.text_in(span))));
        }
        searches
    }

    /// Stretches of speech under no caption, and with no other text where the captions usually are.
    pub fn uncaptioned_speech(&self) -> Vec<Span> {
        let Some(voice) = &self.tracks.voice else { return Vec::new() };
        // Words that are shown early or late are out of step, and not missing.
        let shown_elsewhere = self.shown.iter().filter_map(Utterance::heard_span);
        let shown = merged(self.captions.all().map(|block| block.span).chain(shown_elsewhere), BLINK);
        let spoken_part =
            |bare: Span| meeting(&voice.speech, bare).iter().map(|span| span.intersection(bare)).reduce(Span::union);
        let mut spans: Vec<Span> =
            uncovered(&shown, self.tracks.picture.span()).into_iter().filter_map(spoken_part).collect();
        spans.retain(|&span| {
            covered(&voice.speech, span) >= LEAST_UNCAPTIONED && !self.has_text_in_captions_place(span)
        });
        spans
    }

    /// Runs of written lines that were not heard, though there is speech under them.
    pub fn trials(&self) -> Vec<Trial> {
        let Some(voice) = self.tracks.voice.as_ref().filter(|_| !self.is_translated(&self.meant)) else {
            return Vec::new();
        };
        let is_unheard = |utterance: &Utterance| {
            let is_legible = utterance.caption.is_none_or(|at| self.captions.main[at].is_legible());
            is_legible
                && utterance.share_heard() < 0.3
                && covered(&voice.speech, utterance.span) * 4 >= utterance.span.length()
        };
        let mut trials: Vec<Trial> = Vec::new();
        for run in self.meant.chunk_by(|a, b| is_unheard(a) == is_unheard(b)).filter(|run| is_unheard(&run[0])) {
            let mut rest = run;
            while let Some(first) = rest.first() {
                let count = rest.iter().take_while(|own| own.span.end - first.span.start <= LONGEST_TRIAL).count();
                let (own, later) = rest.split_at(count.max(1));
                rest = later;
                let span = Span::new(first.span.start, own[own.len() - 1].span.end);
                // A voice that is not understood is accused of nothing, so it needs no trial.
                let passage = voice.passage_at(span.middle()).filter(|passage| passage.is_understood());
                if let Some(passage) =
                    passage.filter(|_| count > 0 && own.iter().map(Utterance::weight).sum::<usize>() >= 20)
                {
                    let text = joined(own.iter().flat_map(|own| &own.words).map(|word| word.text.as_str()));
                    let span = Span::new((span.start - TRIAL_MARGIN).max(Time::ZERO), span.end + TRIAL_MARGIN);
                    trials.push(Trial { span, language: passage.language.clone(), text });
                }
            }
        }
        trials
    }
}
