//! A few written words that the voice leaves out.

use crate::align::Dispute;
use crate::language::Phrase;
use crate::rules::{Check, Doubt, Facts, Suspicion, Why, Witness, quoted};
use crate::share::{NEARLY_ALL, share};
use crate::time::total_length;
use crate::voice::trials::LIKELIER;
use crate::words::{letter_count, letters};

/// Of the odds against the written words, as a logarithm. Rendered films that skip a clause give 20 to 60.
const SURELY_UNSAID: f32 = 12.0;

pub(super) fn judge(facts: &Facts, dispute: &Dispute) -> Check {
    let Ok(voice) = facts.voice() else { return Check::Clean };
    let Some(log_odds) = dispute.trial.as_ref().and_then(|trial| voice.log_odds(trial)) else {
        return Why::NotUnderstood.during(dispute.span);
    };
    // A speech model that skips some words stretches their neighbours over them.
    let all_letters: usize = voice.words().map(|word| letter_count(&letters(&word.text))).sum();
    let [written, heard] = &dispute.in_context;
    let needed = total_length(&voice.speech) * letter_count(&letters(written)) as i64 / all_letters.max(1) as i64;
    let has_time = share(dispute.speech, needed) >= NEARLY_ALL && !dispute.written.contains(char::is_numeric);
    if log_odds < LIKELIER.ln() || has_time {
        return Check::Clean;
    }
    let message = facts.say(Phrase::VoiceSaysOtherwise, &[&quoted(heard), &quoted(written)]);
    let suspicion = Suspicion::new(dispute.span, message).of_kind("skipped").with_expected(written).with_actual(heard);
    // A name, a heading or an aside may be there only to be read.
    let is_aside = dispute.written.starts_with('(') || dispute.written.ends_with(':') || is_whole_line(facts, dispute);
    Check::Suspected(
        suspicion
            .past_margin_if(log_odds >= SURELY_UNSAID)
            .seen_by(Witness::ForcedScore)
            .doubted_if(Doubt::MayBeMeant, is_aside),
    )
}

/// Whether the words are a caption of their own, which stands for far longer than the voice skips.
fn is_whole_line(facts: &Facts, dispute: &Dispute) -> bool {
    let mut lines = facts.film.meant[dispute.utterances.clone()].iter();
    lines
        .any(|line| line.caption.is_some() && line.heard_span().is_none() && line.span.length() > dispute.span.length())
}
