//! Findings that a team has looked at and decided to live with. Each is known by its picture, its particulars and its
//! size, and not by its time, so it survives a new cut.

use crate::language::Phrase;
use crate::rule::Rule;
use crate::rule::Severity;
use crate::rules::{Measure, Particulars};
use crate::time::Time;
use crate::verdict::sameness::{Known, particulars_of};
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
    /// Its path from the folder of the accepted findings, if it begins with `./` or `../`. Otherwise any end of its path.
    pub film: String,
    pub rule: Rule,
    /// A frame's fingerprint, from a verdict.
    pub picture: String,
    /// Given for a picture too plain to be known by itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub narration: Option<String>,
    pub reason: String,
    /// Where it began when it was accepted.
    #[serde(default)]
    pub seen_at: Time,
    /// How long it lasted. Entries of the first releases lack this and all that follows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lasts: Option<Time>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kinds: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measure: Option<Measure>,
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
        let Particulars { kinds, expected, actual, measure } = particulars_of(finding);
        Some(Acceptance {
            film: verdict.film_path.as_ref().unwrap_or(&verdict.film.name).clone(),
            rule: finding.rule,
            picture: frame.picture.clone(),
            narration: needs_words.then(|| frame.narration.clone()),
            reason: reason.to_owned(),
            seen_at: finding.start,
            lasts: Some(finding.span().length()),
            kinds,
            expected,
            actual,
            measure,
        })
    }

    fn covers(&self, finding: &Finding, verdict: &Verdict) -> bool {
        if finding.rule != self.rule || !subjects(finding, verdict).any(|frame| self.fits(frame)) {
            return false;
        }
        let Some(length) = self.lasts else { return self.could_have_begun_as(finding, verdict) };
        let Acceptance { kinds, expected, actual, measure, .. } = self.clone();
        let known = Known { rule: self.rule, particulars: &Particulars { kinds, expected, actual, measure }, length };
        known.is_same_fault(&finding.particulars) && !known.has_grown_to(&finding.particulars, finding.span().length())
    }

    /// For an entry that holds no size. Where it began still tells a fault of the whole film from one of a part.
    fn could_have_begun_as(&self, finding: &Finding, verdict: &Verdict) -> bool {
        if self.rule == Rule::SoundLevel {
            // Quiet sound begins with the film, and clipping with the first loud word.
            return (self.seen_at == Time::ZERO) == (finding.start == Time::ZERO);
        }
        let fills_film = finding.span().length() * 10 >= verdict.duration * 9;
        !fills_film || self.seen_at <= finding.start + verdict.duration / 10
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
/// An acceptance covers one finding: of several that it fits, the nearest to where it was seen.
pub fn apply(verdict: &mut Verdict, accepted: &[Acceptance]) {
    let before = verdict.clone();
    let accepted: Vec<&Acceptance> = accepted.iter().filter(|acceptance| acceptance.film == before.film.name).collect();
    let fitting = |acceptance: &&Acceptance| {
        let mut places: Vec<usize> = (0..before.findings.len()).collect();
        places.retain(|&at| before.findings[at].accepted.is_none() && acceptance.covers(&before.findings[at], &before));
        places.sort_by_key(|&at| before.findings[at].start.distance(acceptance.seen_at));
        places
    };
    let mut choices: Vec<(&Acceptance, Vec<usize>)> =
        accepted.iter().copied().zip(accepted.iter().map(fitting)).collect();
    // An entry for a long fault also fits a short one, and must not take it from the entry that fits nothing else.
    choices.sort_by_key(|(_, places)| places.len());
    for (acceptance, places) in choices {
        if let Some(at) = places.into_iter().find(|&at| verdict.findings[at].accepted.is_none()) {
            let finding = &mut verdict.findings[at];
            (finding.severity, finding.points, finding.accepted) = (Severity::Note, 0, Some(acceptance.reason.clone()));
            continue;
        }
        let was_checked = before.status == Status::Complete
            && !before
                .not_checked
                .iter()
                .any(|skipped| skipped.rule == acceptance.rule && skipped.is_about_whole_film());
        if was_checked {
            let phrase = Phrase::AcceptanceUnused;
            verdict.warnings.push(before.language.say(phrase, &[&acceptance.rule.name(), &acceptance.seen_at]));
        }
    }
    scoring::tally(verdict);
}
