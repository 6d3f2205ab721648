use super::{Check, Definition, Doubt, Facts, Suspicion, Why, Witness, seconds};
use crate::align::roles::PictureKind;
use crate::language::Phrase;
use crate::share::SOME;
use crate::time::{MOMENT, SECOND, Span, Time, merged, share_covered};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleFrozenPicture,
    what: "Moving footage stalls, or the picture ends, while the voice goes on.",
    not: "A still in a slideshow, a camera move or an animation that finishes, or an idle screen recording.",
    how: "Motion is measured within each shot, ignoring the captions. It is reported when motion stops abruptly for \
          1.5 s or more, or when the video stream ends 1 s or more before the speech does.",
    cause: "A clip that is shorter than its narration, whose last frame is held.",
    fix: |_| Phrase::FixFrozen,
    is_about_sound: false,
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    let tracks = facts.film.tracks;
    let picture = &tracks.picture;
    let cues = merged(facts.film.shown.iter().chain(&facts.film.meant).map(|utterance| utterance.span), Time::ZERO);
    // Without a speech model, sound alone may be music over a closing still.
    let speech = match (&tracks.voice, &tracks.sound) {
        (Some(voice), _) if !voice.speech.is_empty() || cues.is_empty() => voice.speech.clone(),
        (_, Some(sound)) if cues.is_empty() && picture.ends_moving => sound.audible.clone(),
        (_, None) if cues.is_empty() => return Why::NoSound.for_whole_film(),
        _ => cues,
    };
    let audible =
        tracks.sound.as_ref().filter(|_| tracks.voice.is_none() && speech.is_empty()).map(|sound| &sound.audible);
    let is_spoken_over = |span: Span| share_covered(audible.unwrap_or(&speech), span) >= SOME;
    let scenes = tracks.script.iter().flat_map(|script| &script.scenes);
    // A new scene may hold the picture that the last one moved across.
    let opens_scene = |stall: Span| scenes.clone().any(|scene| scene.start.distance(stall.start) <= MOMENT);

    let mut checks = Vec::new();
    for &stall in picture.stalls.iter().filter(|&&stall| is_spoken_over(stall) && !opens_scene(stall)) {
        let message = facts.say(Phrase::StandsStillFor, &[&seconds(stall.length())]);
        let suspicion = Suspicion::new(stall, message).of_kind("stall").seen_by(Witness::Measurement);
        let may_be_idle = tracks.picture_during(stall).answer == PictureKind::Screen;
        checks.push(Check::Suspected(suspicion.doubted_if(Doubt::MayBeMeant, may_be_idle)));
    }
    let sound_end = tracks.sound.as_ref().map_or(Time::ZERO, |sound| sound.last_heard());
    let after = Span::new(picture.end, speech.last().map_or(Time::ZERO, |span| span.end).min(sound_end));
    if after.length() >= SECOND && is_spoken_over(after) {
        let message = facts.say(Phrase::PictureEndsEarly, &[&picture.end, &seconds(after.length())]);
        checks.push(Check::Suspected(
            Suspicion::new(after, message).of_kind("early_end").lasting_over(SECOND).seen_by(Witness::Measurement),
        ));
    }
    checks
}
