use super::{Check, Definition, Facts, Measure, Proof, Suspicion, Witness};
use crate::language::Phrase;
use crate::share::{HALF, LITTLE, NEARLY_ALL, SOME, share};
use crate::statistics::median;
use crate::time::{MOMENT, SECOND, Span, Time, covered, merged, share_covered, total_length};
use crate::voice::curve::mean_level;
use crate::voice::{Balance, SoundTrack, sureness};
use crate::words::{SENTENCE, letter_count, letters};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleSoundLevel,
    what: "The sound is under -35 LUFS, clips audibly, is in one ear only, or has channels that cancel. Or the narration \
           is 10 LU louder in one scene than in another.",
    not: "A silent film, a few peaks at full scale, two speakers on two sides, or a voice in the centre of 5.1.",
    how: "Loudness is measured over all channels as in BS.1770, up to 8 kHz: for the film, and for each sentence that \
          is understood. Sound counts as clipped when any channel keeps having flat peaks for a second or more, even \
          if it was turned down afterwards. A stereo film's channels are compared for each second.",
    cause: "A gain that was applied twice, recordings that were never normalised, or mono sound mapped to one channel.",
    fix: |kind| match kind {
        "one_ear" => Phrase::FixOneEar,
        "cancelling" => Phrase::FixCancelling,
        "clipped" => Phrase::FixClipped,
        _ => Phrase::FixUneven,
    },
    is_about_sound: true,
    check,
};

/// In LUFS. Platforms play at about -14, and broadcast at -23.
const QUIETEST: f32 = -35.0;
const USUAL: f32 = -16.0;
/// In LU: about twice as loud to the ear.
const UNEVEN: f32 = 10.0;

fn check(facts: &Facts) -> Vec<Check> {
    let Some(sound) = &facts.film.tracks.sound else { return facts.why_no_sound().for_whole_film() };
    let mut faults = too_quiet(facts, sound).map_or_else(|| clipped(facts, sound), |quiet| vec![quiet]);
    faults.extend(unbalanced(facts, sound));
    faults.extend(uneven(facts, sound));
    faults.into_iter().map(|fault| Check::Suspected(fault.seen_by(Witness::Measurement))).collect()
}

/// Clicks or a chime in a film that is meant to be silent have no level to keep.
fn is_meant_to_be_heard(facts: &Facts, sound: &SoundTrack) -> bool {
    facts.voice().is_ok() || share(total_length(&sound.audible), sound.end) >= SOME
}

fn too_quiet(facts: &Facts, sound: &SoundTrack) -> Option<Suspicion> {
    let message = facts.say(Phrase::TooQuiet, &[&sound.loudness.round()]);
    let fault = Suspicion::new(facts.film.tracks.picture.span(), message).of_kind("quiet");
    let fault = fault.with_fix(facts.say(Phrase::FixGain, &[&format!("{:+.0}", USUAL - sound.loudness)]));
    let loudness = (f64::from(sound.loudness) * 10.0).round() / 10.0;
    (sound.loudness < QUIETEST && is_meant_to_be_heard(facts, sound))
        .then(|| fault.with_measure(loudness, QUIETEST.into(), Measure::LOUDNESS))
}

fn clipped(facts: &Facts, sound: &SoundTrack) -> Vec<Suspicion> {
    let is_audible = |span: &Span| span.length() >= SECOND && share_covered(&sound.clipped, *span) >= LITTLE;
    let stretches = merged(sound.clipped.iter().copied(), SECOND * 2).into_iter().filter(is_audible);
    stretches.map(|span| Suspicion::new(span, facts.say(Phrase::Clipped, &[])).of_kind("clipped")).collect()
}

/// Without speech to go by, it must be so throughout: music pans.
fn unbalanced(facts: &Facts, sound: &SoundTrack) -> Option<Suspicion> {
    let Balance { left_only, right_only, cancelling } =
        sound.balance.as_ref().filter(|_| is_meant_to_be_heard(facts, sound))?;
    let (heard, least) = facts.voice().map_or((&sound.audible, NEARLY_ALL), |voice| (&voice.speech, SOME));
    let part_of = |spans: &[Span]| share(spans.iter().map(|&span| covered(heard, span)).sum(), total_length(heard));
    let (spans, phrase, kind) = match [left_only, right_only, cancelling].map(|spans| part_of(spans)) {
        [_, _, cancelled] if cancelled >= least => (cancelling, Phrase::ChannelsCancel, "cancelling"),
        [left, right, _] if left >= least && right < LITTLE => (left_only, Phrase::OnlyInLeftEar, "one_ear"),
        [left, right, _] if right >= least && left < LITTLE => (right_only, Phrase::OnlyInRightEar, "one_ear"),
        _ => return None,
    };
    let span = spans.iter().copied().reduce(Span::union)?.intersection(Span::new(Time::ZERO, sound.end));
    Some(Suspicion::new(span, facts.say(phrase, &[])).of_kind(kind))
}

/// From the first sentence that is far from the usual level to the last.
fn uneven(facts: &Facts, sound: &SoundTrack) -> Option<Suspicion> {
    let voice = facts.voice().ok()?;
    let is_sentence = |span: &Span| {
        letter_count(&letters(&voice.text_in(*span))) >= SENTENCE && sureness(voice.words_in(*span)) >= HALF
    };
    let sentences = merged(voice.speech.iter().copied(), MOMENT / 2).into_iter().filter(is_sentence);
    let level_of = |span: Span| Some((mean_level(sound.curve.levels(span))?.round() as i32, span));
    let levels: Vec<(i32, Span)> = sentences.filter_map(level_of).collect();
    let (softest, loudest) = (levels.iter().min_by_key(|own| own.0)?, levels.iter().max_by_key(|own| own.0)?);
    let (range, usual) = ((loudest.0 - softest.0) as f32, median(levels.iter().map(|own| own.0))?);
    let odd = levels.iter().filter(|(level, _)| (level - usual).abs() as f32 >= UNEVEN / 2.0).map(|&(_, span)| span);
    let spans: Vec<Span> = odd.collect();
    let span = spans.iter().copied().reduce(Span::union).filter(|_| range >= UNEVEN)?;
    let message = facts.say(Phrase::UnevenVoice, &[&range, &loudest.1.start, &softest.1.start]);
    let suspicion = Suspicion { proof: Proof::During { plainest: spans[0], spans }, ..Suspicion::new(span, message) };
    Some(
        suspicion
            .of_kind("uneven")
            .with_measure(range.into(), UNEVEN.into(), "LU")
            .past_margin_if(range > UNEVEN + 1.0),
    )
}
