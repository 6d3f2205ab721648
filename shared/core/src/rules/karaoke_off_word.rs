use super::{Accusation, Definition, Evidence, Report, Seen, quoted};
use crate::looks::{Colour, distance};
use crate::policy::Severity;
use crate::wording;

pub(super) const RULE: Definition = Definition {
    name: "karaoke_off_word",
    title: "Highlight on the wrong word",
    severity: Severity::Warning,
    what: "The highlight is on another word than the one being spoken.",
    not: "A subtitle with no highlight, or one that colours the same words throughout.",
    how: "A frame is taken in the middle of a word, and the colour of each word's strokes is measured. The highlight \
          may be of any colour, on one word or on all that have been spoken.",
    cause: "Words counted differently by the renderer and the timings, as around a spaced ? or an apostrophe.",
    check,
};

/// Levels in one channel. Words of one colour differ by less than the first, and a highlight by more than the second.
const SAME_COLOUR: u8 = 30;
const OTHER_COLOUR: u8 = 55;

/// The two colours of a subtitle's words, and for each word whether it has the second, which the first word has not.
fn two_colours(seen: Seen) -> Option<([Colour; 2], Vec<bool>)> {
    let words = &seen.reading()?.looks.as_ref()?.word_colours;
    [0, 1].into_iter().find_map(|kind| {
        let known: Vec<Colour> = words.iter().filter_map(|word| word[kind]).collect();
        let is_usual = |colour: &&Colour| {
            known.iter().filter(|&&other| distance(**colour, other) <= SAME_COLOUR).count() * 2 > known.len()
        };
        let usual = known.iter().find(is_usual).filter(|_| known.len() >= 3).copied();
        // A short word may have too few pixels to measure. Away from the voice, it is taken to be like most.
        let is_away = |at: usize| seen.frame.spoken.is_some_and(|spoken| at != spoken && at != spoken + 1);
        let colours: Vec<Colour> = words
            .iter()
            .enumerate()
            .map(|(at, word)| word[kind].or(usual.filter(|_| is_away(at))))
            .collect::<Option<_>>()?;
        let first = *colours.first()?;
        let other = *colours.iter().find(|&&colour| distance(colour, first) >= OTHER_COLOUR)?;
        let side = |&colour: &Colour| {
            [first, other].iter().position(|&own| distance(colour, own) <= SAME_COLOUR).map(|at| at == 1)
        };
        Some(([first, other], colours.iter().map(side).collect::<Option<_>>()?))
    })
}

/// As [`two_colours`], if another frame has them too: a short word is sometimes measured in the colour behind it.
fn split(evidence: &Evidence, seen: Seen) -> Option<Vec<bool>> {
    let (own, split) = two_colours(seen)?;
    let is_among =
        |colour: &Colour, pair: [Colour; 2]| pair.iter().any(|&other| distance(*colour, other) <= SAME_COLOUR);
    let mut others = evidence.subtitled().filter(|other| other.index != seen.index).filter_map(two_colours);
    others.any(|(pair, _)| own.iter().all(|colour| is_among(colour, pair))).then_some(split)
}

/// The word that stands alone in its colour. Of two words, either might be.
fn lone_word(split: &[bool]) -> Option<usize> {
    match split.iter().filter(|&&differs| differs).count() {
        _ if split.len() < 3 => None,
        1 => split.iter().position(|&differs| differs),
        others => (others + 1 == split.len()).then_some(0),
    }
}

/// The last word of the first colour, if no later one has it.
fn swept_word(split: &[bool]) -> Option<usize> {
    split.is_sorted().then(|| split.iter().filter(|&&differs| !differs).count() - 1)
}

fn check(evidence: &Evidence) -> Report {
    if let Some(reason) = evidence.why_no_script() {
        return evidence.not_checked(reason);
    }
    if evidence.manifest.frames.iter().all(|frame| frame.spoken.is_none()) {
        return evidence.not_checked("the script has no word timings");
    }
    let splits: Vec<(Vec<bool>, usize)> =
        evidence.subtitled().filter_map(|seen| Some(two_colours(seen)?.1).zip(seen.frame.spoken)).collect();
    let agreeing = |word: fn(&[bool]) -> Option<usize>| {
        splits.iter().filter(|(split, spoken)| word(split) == Some(*spoken)).count()
    };
    let fitting = |word: fn(&[bool]) -> Option<usize>| splits.iter().filter(|(split, _)| word(split).is_some()).count();
    let sweeps = (fitting(swept_word), agreeing(swept_word)) > (fitting(lone_word), agreeing(lone_word))
        && splits.iter().any(|(split, _)| split.len() > 2 && lone_word(split).is_none());
    // Words coloured for emphasis follow no voice. A highlight that does is right somewhere, or changes within a cue.
    let follows_voice = agreeing(if sweeps { swept_word } else { lone_word }) >= 2
        || evidence.manifest.frames.iter().any(|frame| frame.cue_changes);
    let measured = |seen: Seen| {
        let (split, spoken) = (split(evidence, seen).filter(|_| follows_voice)?, seen.frame.spoken?);
        let lit = if sweeps { swept_word(&split).filter(|lit| lit + 1 != spoken)? } else { lone_word(&split)? };
        (lit != spoken).then(|| {
            Accusation::of_subtitle(
                seen,
                seen.drawn().map(|drawn| drawn.area),
                message(evidence, seen, seen.frame.word(lit)),
            )
        })
    };
    let report = evidence.check_subtitles(|seen| measured(seen).or_else(|| claimed(evidence, seen)));
    let is_named = |seen: Seen| {
        seen.observation
            .opinion
            .iter()
            .flat_map(|opinion| &opinion.sightings)
            .any(|sighting| !sighting.highlighted.is_empty())
    };
    match report.abstentions.is_empty() && splits.is_empty() && !evidence.subtitled().any(is_named) {
        true => evidence.not_checked("no highlight was seen"),
        false => report,
    }
}

fn message(evidence: &Evidence, seen: Seen, lit: &str) -> String {
    evidence.say("The highlight is on {0} while {1} is spoken.", &[&quoted(lit), &quoted(seen.frame.spoken_word())])
}

fn claimed(evidence: &Evidence, seen: Seen) -> Option<Accusation> {
    let sightings = &seen.observation.opinion.as_ref()?.sightings;
    let is_off = |sighting| wording::is_highlight_off(sighting, seen.frame.spoken_word());
    let first = sightings.first().filter(|first| is_off(first))?;
    Some(
        Accusation::of_subtitle(seen, None, message(evidence, seen, &first.highlighted))
            .by_opinion(sightings.iter().all(is_off)),
    )
}
