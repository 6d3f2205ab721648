use super::{Check, Definition, Doubt, Facts, Suspicion, Why, Witness, lasting, quoted};
use crate::align::{Dispute, Markup, Mention, Parting, SOUNDS_ALIKE};
use crate::language::Phrase;
use crate::share::{HALF, share_of};
use crate::time::{MOMENT, SECOND, Time};
use crate::voice::trials::text_of;
use crate::voice::{HeardWord, VoiceTrack};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleVoiceReadsMarkup,
    what: "The voice says “asterisk”, “hashtag”, an emoji's name, a speaker's label or a stage direction.",
    not: "A film that is about those signs, or a word such as “title” within a sentence.",
    how: "The names of signs, labels and common emoji, in English, French, German and Spanish, are looked for by their \
          sound among the words that are heard. One is reported if the script or the captions have nothing in its \
          place, or if it stands as no sentence would have it: a sign twice, or a label by itself.",
    cause: "Markdown, emoji or a screenplay's labels that a language model wrote, and that went to the voice as they were.",
    fix: |_| Phrase::FixMarkup,
    is_about_sound: true,
    check,
};

/// Markdown closes its stars a few words on, and hashtags come in a row.
const PAIRED_WITHIN: Time = Time::from_millis(3000);

fn check(facts: &Facts) -> Vec<Check> {
    let voice = match facts.voice() {
        Err(why) => return why.for_whole_film(),
        Ok(voice) => voice,
    };
    // Each speech model catches names that the other does not.
    let named = [voice].into_iter().chain(&facts.film.best_heard).flat_map(|heard| names_said(facts, heard));
    let disputes = facts.film.disputes();
    let signs = disputes.iter().filter(|dispute| reads_written_sign(dispute)).map(|dispute| {
        let message = facts.say(Phrase::VoiceReadsMarkup, &[&quoted(&dispute.in_context[1])]);
        Suspicion::new(dispute.span, message).with_actual(&dispute.heard).seen_by(Witness::Script)
    });
    let checks = lasting(named.chain(signs).map(Check::Suspected));
    if checks.is_empty() && voice.understood().next().is_none() { Why::NotUnderstood.for_whole_film() } else { checks }
}

fn names_said(facts: &Facts, voice: &VoiceTrack) -> Vec<Suspicion> {
    let words: Vec<&HeardWord> = voice.words().collect();
    let mut mentions = facts.film.mentions(voice);
    mentions.retain(|mention| is_said(mention, voice) && is_out_of_sentence(mention, &words));
    mentions.iter().map(|mention| suspect(facts, mention, &mentions, &words)).collect()
}

fn is_said(mention: &Mention, voice: &VoiceTrack) -> bool {
    let log_odds = mention.trial.as_ref().and_then(|trial| voice.log_odds(trial));
    // The speech model expects its own words more than any name, and the more so the longer that is.
    let allowed = if mention.likeness >= SOUNDS_ALIKE { mention.name.len() as f32 * HALF } else { 0.0 };
    let is_as_likely = log_odds.is_some_and(|odds| odds < allowed);
    mention.is_exact || is_as_likely || (mention.is_unwritten && mention.likeness >= SOUNDS_ALIKE)
}

/// A label opens what is said, and is set off from the rest by a mark, a pause or its number.
fn is_out_of_sentence(mention: &Mention, words: &[&HeardWord]) -> bool {
    let is_break = |earlier: &HeardWord, later: &HeardWord| {
        !earlier.text.ends_with(char::is_alphanumeric) || earlier.span.gap(later.span) >= MOMENT
    };
    let (first, last) = (words[mention.words.start], words[mention.words.end - 1]);
    let opens = words[..mention.words.start].last().is_none_or(|before| is_break(before, first));
    let is_set_off =
        words.get(mention.words.end).is_none_or(|next| is_break(last, next) || next.text.starts_with(char::is_numeric));
    match mention.markup {
        Markup::Sign | Markup::Emoji => true,
        Markup::Label => mention.is_unwritten || (opens && is_set_off),
        Markup::Heading => opens && (is_set_off || mention.is_unwritten),
    }
}

fn suspect(facts: &Facts, mention: &Mention, all: &[Mention], words: &[&HeardWord]) -> Suspicion {
    let mut others = all.iter().filter(|other| other.words != mention.words);
    let is_plain = match mention.markup {
        Markup::Label | Markup::Emoji => true,
        // An essay may number its scenes or its slides aloud.
        Markup::Heading => others.any(|other| other.name != mention.name),
        Markup::Sign => {
            let is_doubled = mention.name.split_once(' ').is_some_and(|(first, second)| first == second);
            // Nor does a film name signs again and again without an article, unless its voice is reading them out.
            is_doubled
                || others.clone().count() > 1
                || others.any(|other| other.name == mention.name && other.span.gap(mention.span) <= PAIRED_WITHIN)
        }
    };
    let after = &words[mention.words.end..(mention.words.end + 3).min(words.len())];
    let message = facts.say(Phrase::VoiceReadsMarkup, &[&quoted(&format!("{} {}", mention.name, text_of(after)))]);
    let span = mention.span.at_least(SECOND);
    let is_topic = mention.markup == Markup::Sign && is_about_signs(all, words, mention);
    let suspicion = Suspicion::new(span, message).with_actual(&mention.name).seen_by(Witness::Voice);
    suspicion
        .seen_by_if(Witness::Script, mention.is_unwritten)
        .doubted_if(Doubt::MayBeMeant, !mention.is_unwritten && (is_topic || !is_plain))
}

/// A film that speaks of a sign mostly gives it an article, or has its plural. A voice that reads one out has no grammar.
fn is_about_signs(all: &[Mention], words: &[&HeardWord], mention: &Mention) -> bool {
    const ARTICLES: &str = "a an un une l ein eine einen einem";
    let sign = mention.name.split(' ').next().unwrap_or_default().to_lowercase();
    let has_article = |other: &Mention| {
        words[..other.words.start]
            .last()
            .is_some_and(|before| ARTICLES.split(' ').any(|article| before.text.eq_ignore_ascii_case(article)))
    };
    let has_plural = words.iter().any(|word| word.text.to_lowercase().starts_with(&format!("{sign}s")));
    has_plural || share_of(all.iter().filter(|other| other.name.to_lowercase() == sign), has_article) > HALF
}

/// Words that nobody wrote, where the script has an emoji or Markdown, are its name in whatever language.
fn reads_written_sign(dispute: &Dispute) -> bool {
    let is_markup = |sign: char| matches!(sign, '*' | '#' | '`' | '\u{2600}'..='\u{27bf}' | '\u{1f300}'..='\u{1faff}');
    dispute.parting == Parting::Added && dispute.in_context[0].contains(is_markup)
}
