//! What is worth a second look, or a second listen, before anything is accused.

use super::{Alignment, Block, Mention, Parting, SOUNDS_ALIKE, Seen, TextMatch, Utterance};
use crate::picture::rect::Rect;
use crate::share::{HALF, SOME};
use crate::text::Line;
use crate::time::{MOMENT, SECOND, Span, Time, covered, meeting, merged, share_covered, uncovered};
use crate::voice::Passage;
use crate::voice::speech::LONGEST_WINDOW;
use crate::voice::trials::Trial;
use crate::words::{PHRASE, WORD, joined, letters};

/// Less speech is a word or two that were left out on purpose, or a caption that is a little late.
const LEAST_UNCAPTIONED: Time = Time::from_millis(2000);

/// Words that were not found in the picture: a cue, or speech in a captioned film.
pub struct Search {
    pub span: Span,
    pub written: String,
    /// Where the nearest caption is.
    pub usual_place: Option<Rect>,
    /// That caption has some of the words.
    pub is_partial: bool,
}

impl Search {
    /// Where to look, in order. What `changed` along with the cue may be its letters, or a crowd that moved.
    pub fn places(&self, changed: Option<Rect>) -> Vec<Rect> {
        let is_elsewhere = |usual: &Rect| changed.is_none_or(|changed| !changed.is_level_with(*usual));
        changed.into_iter().chain(self.usual_place.filter(is_elsewhere)).collect()
    }
}

/// Written words to be force-aligned with the sound of `span`.
pub struct Unheard {
    pub span: Span,
    pub language: String,
    pub text: String,
}

impl Alignment<'_> {
    /// The places in the text track of the lines of each caption that was read well, and differs from the script or
    /// has a number that was not heard.
    pub fn lines_to_read_again(&self) -> Vec<usize> {
        let Some(text) = &self.tracks.text else { return Vec::new() };
        let place_of = |line: &&Line| {
            let first = text.lines.partition_point(|other| other.span.start < line.span.start);
            (first..text.lines.len()).find(|&at| std::ptr::eq(&text.lines[at], *line))
        };
        let doubts = self.tracks.voice.as_ref().map(|voice| self.doubted_words(voice)).unwrap_or_default();
        let has_doubted_number = |block: &Block| {
            self.tracks.script.is_none()
                && block.text.contains(char::is_numeric)
                && doubts.iter().any(|doubt| doubt.gap(block.span) <= SECOND)
        };
        let is_doubted = |&(at, block): &(usize, &Block)| {
            let differs = self.text_matches[at] == TextMatch::Unread && self.cue_match_of(at).is_some();
            block.is_legible() && (differs || has_doubted_number(block))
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
            is_partial: false,
            usual_place: self.captions.main.iter().min_by_key(|block| block.span.gap(span)).map(|block| block.area),
        };
        let absent = self.cue_matches.iter().filter(|cue_match| cue_match.seen == Seen::Absent);
        let mut searches: Vec<Search> =
            absent.map(|cue_match| search(cue_match.due, cue_match.written.clone())).collect();
        // A whole line of a caption may have been missed.
        for cue_match in &self.cue_matches {
            let Seen::Drawn(caption) = cue_match.seen else { continue };
            let block = &self.captions.main[caption];
            let (start, end) = self.lost_letters(block, cue_match);
            searches.extend(
                (start + end >= WORD)
                    .then(|| Search { is_partial: true, ..search(block.span, cue_match.written.clone()) }),
            );
        }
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
        let shown = merged(self.captions.all().map(|block| block.span).chain(shown_elsewhere), MOMENT);
        let spoken_part =
            |bare: Span| meeting(&voice.speech, bare).iter().map(|span| span.intersection(bare)).reduce(Span::union);
        let mut spans: Vec<Span> =
            uncovered(&shown, self.tracks.picture.span()).into_iter().filter_map(spoken_part).collect();
        spans.retain(|&span| {
            covered(&voice.speech, span) >= LEAST_UNCAPTIONED && !self.has_text_in_captions_place(span)
        });
        spans
    }

    /// The passages that are worth a second hearing: a word in them is not as written, or sounds like markup, or some of
    /// their speech has no words.
    pub fn passages_in_doubt(&self) -> Vec<Span> {
        let Some(voice) = &self.tracks.voice else { return Vec::new() };
        let is_trusted = self.tracks.script.is_some() || self.captions.are_sure;
        let mut doubts = if is_trusted { self.doubted_words(voice) } else { Vec::new() };
        let may_be_markup =
            |mention: &Mention| !mention.is_exact && (mention.likeness >= SOUNDS_ALIKE || mention.is_unwritten);
        doubts.extend(self.mentions(voice).into_iter().filter(may_be_markup).map(|mention| mention.span));
        // The speech model leaves out a speaker's label, as the subtitles that it learnt from do.
        let is_wordless = |span: &&Span| {
            span.length() > MOMENT
                && voice
                    .words_in(span.widened(MOMENT / 2))
                    .all(|word| word.probability < HALF && letters(&word.text).len() < WORD)
        };
        doubts.extend(voice.speech.iter().filter(is_wordless));
        let is_doubted =
            |passage: &&Passage| passage.has_known_language() && doubts.iter().any(|doubt| doubt.meets(passage.span));
        voice.passages.iter().filter(is_doubted).map(|passage| passage.span).collect()
    }

    /// The likeliest faults come first, in case time runs out.
    pub fn trials_of_words(&self) -> Vec<Trial> {
        let mut disputes = self.disputes().to_vec();
        disputes.retain(|dispute| dispute.parting != Parting::Added || self.tracks.has_narration());
        disputes.sort_by_key(|dispute| !matches!(dispute.parting, Parting::OtherNumber { .. }));
        let mentions = self.best_heard.iter().flat_map(|voice| self.mentions(voice));
        let of_mentions = mentions
            .filter(|mention| (mention.likeness >= SOUNDS_ALIKE) != mention.is_unwritten)
            .filter_map(|mention| mention.trial);
        disputes.into_iter().filter_map(|dispute| dispute.trial).chain(of_mentions).collect()
    }

    pub fn trials_of_buried_lines(&self) -> Vec<Trial> {
        self.buried_lines().into_iter().filter_map(|buried| buried.trials).flatten().collect()
    }

    /// Runs of written lines that were not heard, though there is speech under them.
    pub fn unheard(&self) -> Vec<Unheard> {
        let Some(voice) = self.tracks.voice.as_ref().filter(|_| !self.is_translated(&self.meant)) else {
            return Vec::new();
        };
        let is_unheard = |utterance: &Utterance| {
            self.was_read(utterance) && utterance.is_unheard() && share_covered(&voice.speech, utterance.span) >= SOME
        };
        let mut unheard = Vec::new();
        for run in self.meant.chunk_by(|a, b| is_unheard(a) == is_unheard(b)).filter(|run| is_unheard(&run[0])) {
            let mut rest = run;
            while let Some(first) = rest.first() {
                // A written line may be spoken a little off its own time.
                let around = |last: &Utterance| Span::new(first.span.start, last.span.end).widened(SECOND);
                let count = rest.iter().take_while(|last| around(last).length() <= LONGEST_WINDOW).count();
                let (lines, later) = rest.split_at(count.max(1));
                rest = later;
                let span = around(&lines[lines.len() - 1]);
                let is_worth_it = count > 0 && lines.iter().map(Utterance::letter_count).sum::<usize>() >= PHRASE;
                // A voice that is not understood is accused of nothing.
                if let Some(passage) = voice.passage_at(span.middle()).filter(|passage| passage.is_understood())
                    && is_worth_it
                {
                    let text = joined(lines.iter().flat_map(|line| &line.words).map(|word| word.text.as_str()));
                    let span = Span::new(span.start.max(Time::ZERO), span.end);
                    unheard.push(Unheard { span, language: passage.language.clone(), text });
                }
            }
        }
        unheard
    }
}
