use super::{Check, Definition, Doubt, Facts, Proof, Suspicion, Witness};
use crate::align::roles::{Guess, PictureKind};
use crate::judging::manifest::Frame;
use crate::judging::observation::Basis;
use crate::judging::repeats::{Framing, Likeness, Pair, PairAnswer, Settings};
use crate::language::Phrase;
use crate::script::Scene;
use crate::share::{HALF, MOST, NEARLY_ALL, ratio, share_of};
use crate::time::Span;
use crate::words::{PHRASE, letter_count, share_within};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleRepeatedShot,
    what: "The same shot appears in two scenes, even reframed, zoomed, mirrored or under another subtitle. So does a \
           still that starts afresh in the script's next scene, where the other scenes each have their own.",
    not: "Slides on one template, or one shot that runs on over two scenes or across a gap. A fixed camera on a speaker, \
          two speakers in turn, a screen recording that scrolls or returns to a window, or an animation that loops, \
          is at most a note.",
    how: "Two frames are aligned by their feature points, and then compared block by block, ignoring the subtitle. \
          Moving footage is also compared by its motion. Each repeat costs the film a fixed penalty.",
    cause: "A stock search that gave two scenes the same first result, or a fallback picture.",
    fix: |_| Phrase::FixRepeat,
    is_about_sound: false,
    check,
};

/// Returns to two pictures that make a conversation.
const LEAST_TURNS: usize = 4;

fn check(facts: &Facts) -> Vec<Check> {
    let frames = &facts.evidence.manifest.frames;
    let pairs = facts.evidence.repeats.pairs.iter();
    let settings = Settings::of(frames, pairs.as_slice());
    let mut accused: Vec<(&Pair, Suspicion)> =
        pairs.filter_map(|pair| Some((pair, suspect(facts, pair, &settings)?))).collect();
    // One finding for each later shot: the surest, and of those the one that names the first showing.
    accused.sort_by_key(|(pair, suspicion)| (frames[pair.later].shot, !suspicion.is_confirmed(), pair.earlier));
    accused.dedup_by_key(|(pair, _)| frames[pair.later].shot);
    let is_dialogue = alternates_two_speakers(frames, &accused);
    let suspicions = accused.into_iter().map(|(_, suspicion)| suspicion.doubted_if(Doubt::MayBeMeant, is_dialogue));
    let (repeats, notes): (Vec<_>, Vec<_>) = suspicions.partition(Suspicion::is_confirmed);
    // A film that cuts between two cameras would otherwise get a note at every cut.
    repeats.into_iter().chain(notes.into_iter().take(1)).map(Check::Suspected).collect()
}

/// Whether the film goes back and forth between two pictures, for as long as each has something to say. Two clips that
/// are played in turn to fill the time keep their lengths.
fn alternates_two_speakers(frames: &[Frame], accused: &[(&Pair, Suspicion)]) -> bool {
    let shots = |pair: &Pair| (frames[pair.earlier].shot, frames[pair.later].shot);
    let takes_turns = |run: &[(&Pair, Suspicion)]| {
        let ((first, shot), (second, _), (third, next)) = (shots(run[0].0), shots(run[1].0), shots(run[2].0));
        first == third && first != second && next == shot + 2
    };
    let has_other_length =
        |run: &[(&Pair, Suspicion)]| ratio(run[0].1.span.length(), run[2].1.span.length()) < NEARLY_ALL;
    accused.len() >= LEAST_TURNS
        && share_of(accused.windows(3), takes_turns) >= MOST
        && share_of(accused.windows(3), has_other_length) >= HALF
}

fn suspect(facts: &Facts, pair: &Pair, settings: &Settings) -> Option<Suspicion> {
    let (evidence, frames) = (facts.evidence, &facts.evidence.manifest.frames);
    let (earlier, later) = (frames.get(pair.earlier)?, frames.get(pair.later)?);
    // Pixels that leave no doubt overrule a model's "different". Pairs that the pixels reject are never asked about.
    let basis = match (pair.likeness, pair.answer) {
        (Likeness::Identical | Likeness::Same, _) => Basis::Measured,
        (Likeness::Alike, Some(PairAnswer::SameShot)) => Basis::Opinion,
        (Likeness::Alike, _) => return None,
    };
    let is_replay = evidence
        .manifest
        .replays
        .iter()
        .any(|replay| earlier.piece.contains(replay.earlier) && later.piece.contains(replay.later));
    let is_live = if later.is_graphic {
        earlier.is_live_and_fixed || later.is_live_and_fixed
    } else {
        earlier.is_live_and_fixed && later.is_live_and_fixed
    };
    let is_speakers_room = earlier.moves && later.moves && settings.is_a_place(later.shot);
    let is_called_setting = pair.likeness == Likeness::Same && pair.answer == Some(PairAnswer::SameSetting);
    let is_unmoved = pair.framing == Framing::Same || later.is_graphic;
    let is_ongoing = has_no_shots(facts, earlier) && has_no_shots(facts, later);
    // Two slides that fade alike pass for a replay.
    let is_replay = is_replay && earlier.moves && later.moves;
    let is_template = have_other_words(facts, earlier, later);
    let only_setting =
        !is_replay && (is_template || is_ongoing || is_speakers_room || (is_unmoved && (is_live || is_called_setting)));
    // A cut to a closer view of the same picture is an editor's device.
    let has_nothing_between = settings.runs_on(earlier.shot, later.shot) || is_blank_between(facts, earlier, later);
    let starts_afresh = pair.framing == Framing::Mirrored || is_replay || is_scenes_only_still(facts, pair);
    let runs_on = has_nothing_between && !starts_afresh;
    let message = match pair.framing {
        _ if runs_on => Phrase::ShotGoesOn,
        _ if only_setting => Phrase::SettingReturns,
        Framing::Same => Phrase::SameShot,
        Framing::Reframed => Phrase::SameShotReframed,
        Framing::Mirrored => Phrase::SameShotMirrored,
    };
    let message = facts.say(message, &[&opening(&facts.scene_name(&later.scene)), &facts.scene_name(&earlier.scene)]);
    let span =
        frames.iter().filter(|frame| frame.shot == later.shot).fold(later.piece, |span, frame| span.union(frame.piece));
    let proof = Proof::Frames(vec![pair.earlier, pair.later]);
    let witness = if basis == Basis::Measured { Witness::Measurement } else { Witness::Judge };
    let suspicion = Suspicion { proof, basis, ..Suspicion::new(span, message) };
    Some(suspicion.seen_by(witness).doubted_if(Doubt::MayBeMeant, runs_on || only_setting))
}

/// The pixels that the two share are then a template, or a window with other contents. Subtitles do not count, and
/// neither does a label on a photo, but words in the middle of a card are what it shows.
fn have_other_words(facts: &Facts, earlier: &Frame, later: &Frame) -> bool {
    let lines_in = |frame: &Frame| -> Vec<Vec<char>> {
        let (captions, bounds) = (&facts.film.captions, facts.film.tracks.picture.bounds);
        let is_scene = picture_in(facts, frame).answer == PictureKind::Scene;
        let displayed =
            captions.main.iter().filter(|block| (!is_scene || !captions.are_sure) && !block.is_at_foot(bounds));
        let own = captions.other_text.iter().filter(|block| !is_scene || !block.is_at_foot(bounds));
        let lines = own.chain(displayed).flat_map(|block| &block.lines);
        let shown = lines.filter(|line| line.span.contains(frame.shown_at) && line.reading.is_certain());
        shown.map(|line| line.reading.letters()).collect()
    };
    let [first, second] = [earlier, later].map(lines_in);
    let unshared = |lines: &[Vec<char>], others: &[Vec<char>]| -> usize {
        lines.iter().filter(|line| share_within(line, &others.concat()) < MOST).map(|line| letter_count(line)).sum()
    };
    unshared(&first, &second) + unshared(&second, &first) >= PHRASE
}

/// Whether a still begins again with the next of the script's scenes, in a film whose other scenes each have their own.
fn is_scenes_only_still(facts: &Facts, pair: &Pair) -> bool {
    let (frames, tracks) = (&facts.evidence.manifest.frames, facts.film.tracks);
    let (earlier, later) = (&frames[pair.earlier], &frames[pair.later]);
    let scenes = tracks.script.as_ref().map_or(&[][..], |script| &script.scenes);
    let has_own_shot =
        |scene: &Scene| tracks.picture.is_at_cut(scene.start) && !tracks.picture.has_cut_within(scene.span());
    let is_still = [earlier, later].iter().all(|frame| !frame.is_graphic && !frame.is_live_and_fixed);
    is_still
        && later.shot == earlier.shot + 1
        && facts.evidence.repeats.pairs.len() == 1
        && scenes.len() > 2
        && scenes.iter().all(has_own_shot)
}

/// A blank stretch cuts a shot in two, and is a fault of its own.
fn is_blank_between(facts: &Facts, earlier: &Frame, later: &Frame) -> bool {
    let between = Span::new(earlier.piece.end, later.piece.start);
    let flats = facts.film.tracks.picture.flats.iter();
    later.shot == earlier.shot + 2 && flats.map(|flat| between.share_in(flat.span)).sum::<f32>() > HALF
}

/// A screen that scrolls and a graphic that is animated change by jumps, which look like cuts and are none.
fn has_no_shots(facts: &Facts, frame: &Frame) -> bool {
    let picture = picture_in(facts, frame);
    match picture.answer {
        PictureKind::Screen => picture.is_sure,
        PictureKind::Card => frame.moves,
        PictureKind::Scene => false,
    }
}

fn picture_in(facts: &Facts, frame: &Frame) -> Guess<PictureKind> {
    facts.film.tracks.picture_during(frame.instant())
}

/// `text` with a capital, to open a sentence.
fn opening(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
