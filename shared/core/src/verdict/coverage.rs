//! How much of a film its score speaks for.

use crate::align::{Alignment, Seen, TextMatch};
use crate::language::{Language, Phrase};
use crate::rule::Rule;
use crate::share::{HALF, MOST, SOME, share};
use crate::time::{SECOND, Span, Time, total_length};
use crate::verdict::{Caption, NotChecked};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    pub rules: usize,
    /// Those that were checked for all or part of the film.
    pub rules_checked: usize,
    /// The script's cues or, without any, the captions that were found.
    pub cues: usize,
    /// Those that were read in the picture, or found not to be there.
    pub cues_checked: usize,
    /// Whether the voice's words were recognised.
    pub heard: bool,
    /// Whether any speech was found, understood or not.
    #[serde(default)]
    pub has_speech: bool,
}

/// A reason for which even a score of 100 says little.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Unverified {
    TextNotRead,
    /// A third of the cues or more.
    CaptionsNotRead,
    VoiceNotListenedTo,
    /// Over half of it.
    VoiceNotUnderstood,
    /// A third of the film or more is left when the last sound stops.
    SoundStops,
    /// The film has neither a voice nor captions.
    NoWords,
}

impl Unverified {
    pub(super) fn phrase(self) -> Phrase {
        match self {
            Unverified::TextNotRead => Phrase::GapTextNotRead,
            Unverified::CaptionsNotRead => Phrase::GapCaptionsNotRead,
            Unverified::VoiceNotListenedTo => Phrase::GapVoiceNotListenedTo,
            Unverified::VoiceNotUnderstood => Phrase::GapVoiceNotUnderstood,
            Unverified::SoundStops => Phrase::GapSoundStops,
            Unverified::NoWords => Phrase::GapNoWords,
        }
    }

    /// `speech` is the verdict's.
    pub(super) fn all_of(film: &Alignment, coverage: &Coverage, speech: &[Caption]) -> Vec<Unverified> {
        let tracks = film.tracks;
        let was_read = tracks.text.as_ref().is_some_and(|text| !text.is_weak);
        let is_track = tracks.script_kind() == Some(crate::align::tracks::ScriptKind::Track);
        let is_captioned = !film.captions.main.is_empty() && !is_track;
        let spoken: Vec<Span> = speech.iter().map(Caption::span).collect();
        let understood: Time =
            speech.iter().filter(|said| !said.text.is_empty()).map(|said| said.span().length()).sum();
        let has_voice = total_length(&spoken) >= SECOND;
        let is_unheard = tracks.sound.is_some() && tracks.voice.is_none();
        let silent_end = tracks.sound.as_ref().map_or(Time::ZERO, |sound| tracks.end() - sound.last_heard());
        let gaps = [
            (Unverified::TextNotRead, !was_read),
            (
                Unverified::CaptionsNotRead,
                was_read && is_captioned && share(coverage.cues_checked, coverage.cues) < MOST,
            ),
            (Unverified::VoiceNotListenedTo, is_unheard),
            (Unverified::VoiceNotUnderstood, has_voice && share(understood, total_length(&spoken)) < HALF),
            (Unverified::SoundStops, share(silent_end, tracks.end()) > SOME && silent_end > SECOND * 3),
            (Unverified::NoWords, was_read && !is_unheard && !has_voice && film.captions.main.is_empty()),
        ];
        gaps.into_iter().filter(|(_, applies)| *applies).map(|(gap, _)| gap).collect()
    }
}

impl Coverage {
    /// `unread` is where a rule has said that a caption could not be read.
    pub(super) fn of(
        film: &Alignment,
        not_checked: &[NotChecked],
        marred: &[(Span, bool)],
        unread: &[Span],
    ) -> Coverage {
        let is_skipped =
            |rule: &Rule| not_checked.iter().any(|entry| entry.rule == *rule && entry.is_about_whole_film());
        let is_read = |caption: usize| {
            let is_marred =
                || marred.iter().any(|&(span, is_sure)| is_sure && span.meets(film.captions.main[caption].span));
            !matches!(film.text_matches[caption], TextMatch::Unread | TextMatch::OtherAlphabet) || is_marred()
        };
        let captions = film.captions.main.iter().enumerate();
        let mut cues: Vec<(Span, bool)> = captions.map(|(at, block)| (block.span, is_read(at))).collect();
        if !film.tracks.cues().is_empty() {
            cues = film.tracks.cues().iter().map(|cue| (cue.span(), false)).collect();
            let is_missed = !is_skipped(&Rule::SubtitleMissing);
            let found = film.cue_matches.iter();
            for cue_match in found.filter(|own| own.caption().map_or(own.seen == Seen::Absent && is_missed, is_read)) {
                film.script_words[cue_match.words.clone()].iter().for_each(|word| cues[word.line].1 = true);
            }
        }
        for span in unread {
            let next = cues.partition_point(|(cue, _)| cue.start <= span.middle());
            let around = cues.iter_mut().skip(next.saturating_sub(1)).take(2);
            if let Some((_, is_checked)) = around.max_by_key(|(cue, _)| cue.depth(span.middle())) {
                *is_checked = false;
            }
        }
        let voice = film.tracks.voice.as_ref();
        Coverage {
            rules: Rule::ALL.len(),
            rules_checked: Rule::ALL.iter().filter(|rule| !is_skipped(rule)).count(),
            cues: cues.len(),
            cues_checked: cues.iter().filter(|(_, is_checked)| *is_checked).count(),
            heard: voice.is_some_and(|voice| voice.understood().next().is_some()),
            has_speech: voice.is_some_and(|voice| !voice.speech.is_empty()),
        }
    }

    pub fn voice_phrase(&self) -> Phrase {
        match (self.heard, self.has_speech) {
            (true, _) => Phrase::VoiceHeard,
            (false, true) => Phrase::VoiceNotUnderstood,
            (false, false) => Phrase::VoiceNotHeard,
        }
    }

    pub fn in_words(&self, language: Language) -> String {
        let mut parts = vec![language.say(Phrase::RulesChecked, &[&self.rules_checked, &self.rules])];
        if self.cues > 0 {
            parts.push(language.say(Phrase::CuesRead, &[&self.cues_checked, &self.cues]));
        }
        parts.push(language.say(self.voice_phrase(), &[]));
        parts.join(" · ")
    }
}
