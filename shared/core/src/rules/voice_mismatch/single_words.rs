//! Another number, or a few words more, in a voice that otherwise keeps to what is written.

use super::repeats::said_again;
use crate::align::tracks::ScriptKind;
use crate::align::{Dispute, Parting};
use crate::language::Phrase;
use crate::rules::{Check, Doubt, Facts, Suspicion, Why, Witness, quoted};
use crate::text::Line;
use crate::voice::trials::LIKELIER;
use crate::voice::{VoiceTrack, room_in};
use crate::words::{PHRASE, letter_count, letters};

/// Of the odds against a written number, as a logarithm, where the words beside it were misheard too.
const SURE_AMONG_SLIPS: f32 = 10.0;

pub(super) fn judge(facts: &Facts, voice: &VoiceTrack, dispute: &Dispute) -> Check {
    let repeat = (dispute.parting == Parting::Added).then(|| said_again(facts, voice, dispute)).flatten();
    let log_odds = dispute.trial.as_ref().and_then(|trial| voice.log_odds(trial));
    let [written, heard] = &dispute.in_context;
    let message = facts.say(Phrase::VoiceSaysOtherwise, &[&quoted(heard), &quoted(written)]);
    let suspicion =
        Suspicion::new(dispute.span, message).with_expected(written).with_actual(heard).seen_by(Witness::ForcedScore);
    let suspicion = match (dispute.parting, repeat, log_odds) {
        (Parting::Skipped, ..) => return Check::Clean,
        (_, Some(repeat), _) => repeat,
        (_, _, None) => return Why::NotUnderstood.during(dispute.span),
        (_, _, Some(log_odds)) if log_odds <= 0.0 => return Check::Clean,
        (Parting::OtherNumber { is_alone }, _, Some(log_odds)) => {
            let is_sure = log_odds >= if is_alone { LIKELIER.ln() } else { SURE_AMONG_SLIPS };
            suspicion
                .of_kind("number")
                .past_margin_if(is_sure)
                .doubted_if(Doubt::MayBeMisread, !are_digits_sure(facts, dispute))
        }
        // Subtitles and transcripts leave words out on purpose.
        (Parting::Added, ..) if !has_narration(facts) => return Check::Clean,
        (Parting::Added, _, Some(log_odds)) => {
            let (added, all) = (letter_count(&letters(&dispute.heard)), letter_count(&letters(heard)));
            let is_sure = log_odds >= LIKELIER.ln() && added >= PHRASE && room_in(dispute.speech) >= all;
            suspicion.of_kind("added").past_margin_if(is_sure)
        }
    };
    Check::Suspected(suspicion)
}

fn has_narration(facts: &Facts) -> bool {
    facts.film.tracks.promises_voice() && facts.film.tracks.script_kind() != Some(ScriptKind::Transcript)
}

/// A script's are. A caption's are if no second reading has others.
fn are_digits_sure(facts: &Facts, dispute: &Dispute) -> bool {
    let film = facts.film;
    let captions = film.meant[dispute.utterances.clone()].iter().filter_map(|line| line.caption);
    let digits = |text: &str| text.matches(char::is_numeric).collect::<String>();
    let is_sure = |line: &&Line| match &line.second_reading {
        Some(second) => digits(&second.text) == digits(&line.reading.text),
        None => line.reading.is_certain(),
    };
    captions.flat_map(|at| &film.captions.main[at].lines).all(|line| is_sure(line) && !film.tracks.has_weak_ocr())
}
