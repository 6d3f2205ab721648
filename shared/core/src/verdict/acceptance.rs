//! Findings that a team has looked at and decided to live with. Each is known by its picture, so it survives a new cut.

use crate::language::Phrase;
use crate::rule::Rule;
use crate::rule::Severity;
use crate::time::Time;
use crate::verdict::scoring;
use crate::verdict::{Finding, ScoredFrame, Status, Verdict};
use crate::words::{letters, likeness};
use serde::{Deserialize, Serialize};

/// Of a fingerprint's 128 bits. Unrelated pictures differ in about 60, and two encodings of one in under 10.
const MOST_DIFFERING_BITS: u32 = 26;
/// A picture with fewer bits set is mostly flat, and too like every other such picture.
const LEAST_DISTINCT_BITS: u32 = 32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Acceptance {
    pub film: String,
    pub rule: Rule,
    /// A frame's fingerprint, from a verdict.
    pub picture: String,
    /// Given for a picture too plain to be known by itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub narration: Option<String>,
    pub reason: String,
    /// Where it was when it was accepted. Only for people.
    #[serde(default)]
    pub seen_at: Time,
}

fn bits(fingerprint: &str) -> Option<u128> {
    u128::from_str_radix(fingerprint, 16).ok()
}

/// The frames that a finding is about: of a repeat, only the later showing.
fn subjects<'a>(finding: &'a Finding, verdict: &'a Verdict) -> impl Iterator<Item = &'a ScoredFrame> {
    finding.frames.iter().skip(usize::from(finding.rule == Rule::RepeatedShot)).filter_map(|id| verdict.frame(id))
}

impl Acceptance {
    pub fn of(finding: &Finding, verdict: &Verdict, reason: &str) -> Option<Acceptance> {
        let frame = subjects(finding, verdict).next()?;
        // A mismatch is between this picture and these very words.
        let needs_words =
            bits(&frame.picture)?.count_ones() < LEAST_DISTINCT_BITS || finding.rule == Rule::NarrationMismatch;
        Some(Acceptance {
            film: verdict.film.name.clone(),
            rule: finding.rule,
            picture: frame.picture.clone(),
            narration: needs_words.then(|| frame.narration.clone()),
            reason: reason.to_owned(),
            seen_at: finding.start,
        })
    }

    fn fits(&self, frame: &ScoredFrame) -> bool {
        let same_picture = bits(&self.picture)
            .zip(bits(&frame.picture))
            .is_some_and(|(a, b)| (a ^ b).count_ones() <= MOST_DIFFERING_BITS);
        same_picture
            && self.narration.as_ref().is_none_or(|words| likeness(&letters(words), &letters(&frame.narration)) >= 0.8)
    }
}

/// Makes each accepted finding a note, and warns of each acceptance of this film that matches none.
/// One acceptance covers one repeat, so that a shot's third showing is still reported.
pub fn apply(verdict: &mut Verdict, accepted: &[Acceptance]) {
    let before = verdict.clone();
    for acceptance in accepted.iter().filter(|acceptance| acceptance.film == before.film.name) {
        let is_it = |finding: &&mut Finding| {
            finding.rule == acceptance.rule
                && finding.accepted.is_none()
                && subjects(finding, &before).any(|frame| acceptance.fits(frame))
        };
        let most = if acceptance.rule == Rule::RepeatedShot { 1 } else { usize::MAX };
        let mut is_stale = true;
        for finding in verdict.findings.iter_mut().filter(is_it).take(most) {
            (finding.severity, finding.points, finding.accepted) = (Severity::Note, 0, Some(acceptance.reason.clone()));
            is_stale = false;
        }
        let was_checked = before.status == Status::Complete
            && !before
                .not_checked
                .iter()
                .any(|skipped| skipped.rule == acceptance.rule && skipped.is_about_whole_film());
        if is_stale && was_checked {
            let phrase = Phrase::AcceptanceUnused;
            verdict.warnings.push(before.language.say(phrase, &[&acceptance.rule.name(), &acceptance.seen_at]));
        }
    }
    scoring::tally(verdict);
}
