use super::{Check, Definition, Doubt, Facts, Suspicion, Why, Witness, lasting, quoted};
use crate::align::roles::{Guess, Role};
use crate::align::tracks::ScriptKind;
use crate::align::{Block, Seen, other_language};
use crate::language::Phrase;
use crate::share::{HALF, NEARLY_ALL, SOME, share_of};
use crate::spec::LanguageCode;
use crate::text::is_in_ocr_alphabet;
use crate::time::{SECOND, Span};
use crate::words::{PHRASE, SENTENCE, WORD, joined, letter_count, letters, words};
use whatlang::Lang;

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleWrongLanguage,
    what: "Captions or titles are not in the spec's `text_language`, or captions are in another language than the \
           script's subtitles.",
    not: "Names, brands, code and a few loan words, titles when no language is declared, print in a photo or a screen \
          recording, or a translation beside a transcript or plain narration.",
    how: "The language of what the OCR read surely is told by its sequences of letters, leaving out words with a \
          capital. Captions are taken a few sentences at a time, and titles one by one. A title of a word or two \
          cannot be told.",
    cause: "The subtitle file or the template of another language's render, or a string that was never translated.",
    fix: |_| Phrase::FixTextLanguage,
    is_about_sound: false,
    check,
};

/// Latin letters of captions that are told together: enough to tell Spanish from Portuguese.
const PASSAGE: usize = 3 * SENTENCE;

fn check(facts: &Facts) -> Vec<Check> {
    let text = match facts.text() {
        Ok(text) => text,
        Err(why) => return why.for_whole_film(),
    };
    let declared = facts.spec.text_language.map(LanguageCode::in_writing);
    let expected = match declared {
        Some(language) => language.ok_or(Why::UnknownLanguage),
        None => language_of_subtitles(facts).ok_or(Why::NoLanguageDeclared),
    };
    let expected = match expected {
        Ok(expected) => expected,
        Err(why) => return why.for_whole_film(),
    };
    let mut checks = facts.resting_on_captions(in_captions(facts, expected, declared.is_some()));
    if declared.is_some() {
        checks.extend(facts.film.captions.other_text.iter().filter_map(|block| in_title(facts, block, expected)));
    }
    if checks.is_empty() {
        return Why::TooLittleText.for_whole_film();
    }
    lasting(facts.as_far_as_read(text, checks.into_iter()))
}

/// The script's `language` is its voice's, and its subtitles may translate that.
fn language_of_subtitles(facts: &Facts) -> Option<Lang> {
    let script = facts.film.tracks.script.as_ref().filter(|script| script.kind == ScriptKind::Subtitles)?;
    let subtitles = joined(script.cues.iter().map(|cue| cue.text.as_str()));
    let named = script.language.as_deref().and_then(LanguageCode::parse).and_then(LanguageCode::in_writing);
    let is_plausible = |&named: &Lang| other_language(&subtitles, named).is_none_or(|(_, lead)| lead < SOME);
    named
        .filter(is_plausible)
        .or(whatlang::detect_lang(&subtitles))
        .filter(|_| is_in_ocr_alphabet(&subtitles) || named.is_some())
}

fn in_captions(facts: &Facts, expected: Lang, is_declared: bool) -> Vec<Check> {
    let film = facts.film;
    let read = film.captions.main.iter().enumerate().filter(|(_, block)| is_read_surely(block));
    let mut checks = Vec::new();
    for passage in passages(read.collect()) {
        let is_scripted = |&(at, _): &(usize, &Block)| {
            film.cue_match_of(at)
                .is_some_and(|cue_match| cue_match.seen == Seen::Drawn(at) && is_in_ocr_alphabet(&cue_match.written))
        };
        let blocks: Vec<&Block> = passage.iter().map(|&(_, block)| block).collect();
        let text = joined(blocks.iter().map(|block| block.text.as_str()));
        let span = Span::new(blocks[0].span.start, blocks[blocks.len() - 1].span.end);
        // Words that the script's subtitles have are in their language.
        if !is_declared && share_of(&passage, is_scripted) >= SOME {
            checks.push(Check::Clean);
        } else if letter_count(&letters(&text)) >= SENTENCE && !has_translation_beside(facts, &blocks, span, expected) {
            let suspicion = suspect(facts, Phrase::CaptionsInOtherLanguage, &text, span, expected);
            let shown = |own: Suspicion| own.shown(blocks[0].whole_span(), blocks[0].area).of_kind("captions");
            checks.push(suspicion.map_or(Check::Clean, |suspicion| Check::Suspected(shown(suspicion))));
        }
    }
    checks
}

/// Runs of captions of about one length. A short rest goes with the run before it.
fn passages<'a>(captions: Vec<(usize, &'a Block<'a>)>) -> Vec<Vec<(usize, &'a Block<'a>)>> {
    let total: usize = captions.iter().map(|(_, block)| block.letter_count()).sum();
    let mut passages = vec![Vec::new(); (total / PASSAGE).max(1)];
    let (count, mut before) = (passages.len(), 0);
    for caption in captions {
        passages[(before / PASSAGE).min(count - 1)].push(caption);
        before += caption.1.letter_count();
    }
    passages.retain(|passage| !passage.is_empty());
    passages
}

/// Captions in two languages have the right one in a row or a layer of its own.
fn has_translation_beside(facts: &Facts, captions: &[&Block], span: Span, expected: Lang) -> bool {
    let row = |is_first: bool| {
        let lines = captions.iter().filter(|block| block.lines.len() > 1);
        joined(lines.map(|block| block.lines[if is_first { 0 } else { block.lines.len() - 1 }].reading.text.as_str()))
    };
    let second = facts.film.captions.second.iter().filter(|block| block.span.meets(span));
    let layers = [row(true), row(false), joined(second.map(|block| block.text.as_str()))];
    layers.iter().any(|text| letter_count(&letters(text)) >= SENTENCE && whatlang::detect_lang(text) == Some(expected))
}

/// The OCR reads an alphabet that it lacks as Latin letters, and less surely.
fn is_read_surely(block: &Block) -> bool {
    block.lines.iter().all(|line| line.reading.confidence >= NEARLY_ALL.midpoint(1.0))
}

fn in_title(facts: &Facts, block: &Block, expected: Lang) -> Option<Check> {
    let text = without_names(&block.text);
    let role = facts.film.role_of(block.lines[0]);
    let is_print = role == Guess { answer: Role::Print, is_sure: true };
    if is_print
        || is_code(&block.text)
        || block.span.length() < SECOND
        || !is_read_surely(block)
        || letter_count(&letters(&text)) < PHRASE
    {
        return None;
    }
    let Some(suspicion) = suspect(facts, Phrase::TitleInOtherLanguage, &block.text, block.span, expected) else {
        return Some(Check::Clean);
    };
    // Capitals hide which words are names.
    let may_be_names = !block.text.contains(char::is_lowercase) && block.text.contains(char::is_uppercase);
    let suspicion = suspicion.shown(block.whole_span(), block.area).of_kind("title");
    Some(Check::Suspected(suspicion.doubted_if(Doubt::MayBeMeant, role.answer == Role::Print || may_be_names)))
}

/// Its keywords are English in any film.
fn is_code(text: &str) -> bool {
    let is_a_word =
        |word: &str| word.trim_matches(|mark: char| !mark.is_alphanumeric()).chars().all(char::is_alphabetic);
    text.contains(['_', '=', '{', '}', '#']) || share_of(words(text), is_a_word) <= HALF
}

/// Without addresses and formulas, or words with a capital in mid-sentence. German gives every noun one, and has
/// words enough without.
fn without_names(text: &str) -> String {
    let is_in_capitals = !text.contains(char::is_lowercase);
    let all = words(text);
    let has_lower_case = all.iter().any(|word| word.len() >= WORD && word.starts_with(char::is_lowercase));
    let is_ordinary = |&(at, word): &(usize, &str)| {
        let bare = word.trim_matches(|mark: char| !mark.is_alphanumeric());
        let is_a_word = bare.chars().all(|letter| letter.is_alphabetic() || "'’-".contains(letter));
        is_a_word && (is_in_capitals || !bare.contains(char::is_uppercase) || (at == 0 && has_lower_case))
    };
    joined(all.iter().copied().enumerate().filter(is_ordinary).map(|(_, word)| word))
}

fn suspect(facts: &Facts, phrase: Phrase, text: &str, span: Span, expected: Lang) -> Option<Suspicion> {
    let (found, lead) = other_language(&without_names(text), expected).filter(|&(_, lead)| lead >= SOME)?;
    let [found, expected] =
        [found, expected].map(|own| LanguageCode::of_writing(own).map_or(own.code(), LanguageCode::as_str));
    let suspicion = Suspicion::new(span, facts.say(phrase, &[&quoted(expected), &quoted(text)]));
    let suspicion = suspicion.with_expected(expected).with_actual(found).seen_by(Witness::OtherFrames);
    Some(suspicion.past_margin_if(lead >= HALF))
}
