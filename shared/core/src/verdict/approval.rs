//! A verdict's differences from the approved render.

use super::{ScoredFrame, Verdict, scoring};
use crate::differences::{self, Change, Render, What};
use crate::language::{Language, Phrase};
use crate::picture::rect::Rect;
use crate::record::{Blob, FRAME, Record};
use crate::time::{MOMENT, SECOND, Span, Time, merged, total_length};
use crate::words::shortened;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

/// A film with more differences is watched whole, and each thumbnail adds 10 kB to the verdict.
const MOST_THUMBNAILS: usize = 20;
/// In characters.
const LONGEST_QUOTE: usize = 400;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    pub kind: Kind,
    pub change: What,
    pub start: Time,
    pub end: Time,
    pub message: String,
    /// The approved render's words or figure. Empty where there are none.
    pub before: String,
    pub after: String,
    /// The frames that are sampled during it, or else the nearest. The first shows it best.
    pub frames: Vec<String>,
    /// Where it is in the frame.
    #[serde(rename = "box", default, skip_serializing_if = "Option::is_none")]
    pub area: Option<Rect>,
    /// Its seconds in the approved render.
    pub before_start: Time,
    pub before_end: Time,
    /// A JPEG of the approved render, from about then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before_thumbnail: Option<Blob>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Picture,
    Text,
    Words,
    Sound,
    Timing,
}

impl Kind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Difference {
    pub fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }

    pub fn before_span(&self) -> Span {
        Span::new(self.before_start, self.before_end)
    }

    /// Its message, with what was and what is, where either has words.
    pub fn in_words(&self) -> String {
        match [&self.before, &self.after] {
            [before, after] if before == after => self.message.clone(),
            [before, after] => format!("{} “{before}” → “{after}”", self.message),
        }
    }
}

fn kind_and_phrase(what: What) -> (Kind, Phrase) {
    match what {
        What::Moved => (Kind::Timing, Phrase::SceneMoved),
        What::Added => (Kind::Timing, Phrase::SceneAdded),
        What::Removed => (Kind::Timing, Phrase::SceneRemoved),
        What::Length => (Kind::Timing, Phrase::OtherDuration),
        What::CaptionTimes => (Kind::Timing, Phrase::OtherCaptionTimes),
        What::Picture => (Kind::Picture, Phrase::OtherPicture),
        What::Part => (Kind::Picture, Phrase::OtherPart),
        What::Text => (Kind::Text, Phrase::OtherText),
        What::Look => (Kind::Text, Phrase::OtherLook),
        What::Words => (Kind::Words, Phrase::OtherWords),
        What::Voice => (Kind::Sound, Phrase::OtherVoice),
        What::Level => (Kind::Sound, Phrase::OtherLevel),
        What::Music => (Kind::Sound, Phrase::OtherMusic),
    }
}

/// Lists in `verdict` how its `render` differs from the `approved` one.
pub fn compare(verdict: &mut Verdict, approved: &Render, render: &Render) {
    let changes = differences::between(approved, render).into_iter().enumerate();
    let listed = changes.map(|(at, change)| difference(change, &approved.record, verdict, at < MOST_THUMBNAILS));
    verdict.differences = Some(listed.collect());
    let records = [&approved.record, &render.record];
    let is_partial = records.iter().any(|record| record.lines.is_none() || record.heard.is_none());
    if is_partial && approved.record.sha256 != render.record.sha256 {
        verdict.warnings.push(verdict.language.say(Phrase::ComparedInPart, &[]));
    }
    scoring::tally(verdict);
}

/// To be called once any approval has been compared.
pub fn gate(verdict: &mut Verdict, fail_on_change: bool) {
    verdict.fail_on_change = fail_on_change;
    if fail_on_change && verdict.differences.is_none() {
        verdict.warnings.push(verdict.language.say(Phrase::NeverApproved, &[]));
    }
    scoring::tally(verdict);
}

fn difference(change: Change, approved: &Record, verdict: &Verdict, has_thumbnail: bool) -> Difference {
    let [before_span, found] = change.spans;
    // Long enough to be watched.
    let span = found.widened((SECOND - found.length()).max(Time::ZERO) / 2);
    let span = span.intersection(Span::new(Time::ZERO, verdict.duration));
    let shown_at = |frame: &ScoredFrame| frame.shown_at.unwrap_or(frame.time);
    let rank = |frame: &&ScoredFrame| (span.depth(shown_at(frame)).min(MOMENT), std::cmp::Reverse(frame.time));
    let plainest = verdict.frames.iter().max_by_key(rank);
    let others = verdict.frames.iter().filter(|frame| span.contains(shown_at(frame)) && Some(*frame) != plainest);
    let due = before_span.start + plainest.map_or(Time::ZERO, |frame| shown_at(frame) - found.start);
    let thumbnail = approved.thumbnails.iter().max_by_key(|thumbnail| {
        (before_span.depth(thumbnail.time).min(Time::ZERO), std::cmp::Reverse(thumbnail.time.distance(due)))
    });
    let (kind, phrase) = kind_and_phrase(change.what);
    let [before, after] = change.words.map(|words| shortened(&words, LONGEST_QUOTE));
    Difference {
        kind,
        change: change.what,
        start: span.start,
        end: span.end,
        message: verdict.language.say(phrase, &[]),
        before,
        after,
        frames: plainest.into_iter().chain(others).map(|frame| frame.id.clone()).collect(),
        area: change.area.map(|area| area.rescaled(FRAME, Rect::of_size(verdict.film.width, verdict.film.height))),
        before_start: before_span.start,
        before_end: before_span.end,
        before_thumbnail: thumbnail.filter(|_| has_thumbnail).map(|thumbnail| thumbnail.jpeg.clone()),
    }
}

impl Verdict {
    /// None without an approval.
    pub fn listed_differences(&self) -> &[Difference] {
        self.differences.as_deref().unwrap_or_default()
    }

    /// In order and apart.
    pub fn stretches_to_watch(&self) -> Vec<Span> {
        merged(self.listed_differences().iter().map(Difference::span), MOMENT)
    }

    /// `None` without an approval.
    pub fn differences_in_words(&self, language: Language) -> Option<String> {
        let seconds = |time: Time| format!("{:.1}", time.seconds());
        let (count, watched) = (self.differences.as_ref()?.len(), total_length(&self.stretches_to_watch()));
        Some(match count {
            0 => language.say(Phrase::SameAsApproved, &[]),
            _ => language.say(Phrase::DiffersFromApproved, &[&count, &seconds(watched), &seconds(self.duration)]),
        })
    }
}
