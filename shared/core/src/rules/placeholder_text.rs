use super::{Check, Definition, Doubt, Facts, Suspicion, Why, Witness, lasting, quoted};
use crate::align::Block;
use crate::align::roles::{Guess, PictureKind, Role};
use crate::language::Phrase;
use crate::rule::Rule;
use crate::share::MOST;
use crate::text::Line;
use crate::time::{MOMENT, SECOND};
use crate::words::{WORD, has_words, letters, words};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitlePlaceholderText,
    what: "The picture shows what a template left unfilled: {{name}}, undefined, NaN, lorem ipsum, a card such as \
           \"Image not found\", leaked markup, a stage direction in a caption, a translation key such as \
           home.outro.tagline, or a text that the config lists under `forbid`.",
    not: "Code that is shown on purpose, a title that only mentions a failure, or a word that the script or the \
          voice has. What a screen recording shows is at most a note.",
    how: "All the text in the film is read with OCR, and searched for these patterns.",
    cause: "A variable with no value, a picture that failed to load, or speech markup that reached the subtitles.",
    fix: |_| Phrase::FixPlaceholder,
    is_about_sound: false,
    check,
};

/// What a program prints for a value that it lacks. Case counts: "Undefined" may open a sentence.
const EMPTY_VALUES: [&str; 3] = ["undefined", "NaN", "null"];
/// By their letters alone, anywhere in a line.
const FILLERS: [&str; 8] = [
    "loremipsum",
    "objectobject",
    "yourtexthere",
    "inserttexthere",
    "yourtitlehere",
    "titlegoeshere",
    "textgoeshere",
    "clicktoaddt",
];
/// A short card that names one of these and one of the failures stands in for a picture.
const MEDIA: [&str; 9] = ["image", "video", "media", "picture", "photo", "clip", "footage", "asset", "visual"];
const FAILURES: [&str; 8] =
    ["notfound", "notavailable", "unavailable", "missing", "failed", "offline", "goeshere", "error"];
/// What else such a card says. A title that mentions a failed video has words of its own.
const CARD_WORDS: [&str; 18] = [
    "placeholder",
    "sample",
    "text",
    "generation",
    "loading",
    "generate",
    "render",
    "scene",
    "could",
    "load",
    "this",
    "file",
    "not",
    "for",
    "no",
    "to",
    "is",
    "be",
];
const LONGEST_CARD: usize = 6;
const DIRECTIONS: [&str; 12] = [
    "scene:",
    "visual:",
    "visuals:",
    "cut to",
    "fade to",
    "fade in",
    "b-roll",
    "footage of",
    "shot of",
    "on screen",
    "text overlay",
    "opening shot",
];
/// ASS and TeX that was drawn as it was written.
const TYPESETTING: [&str; 7] = ["{\\", "^{", "_{", "\\frac", "\\times", "\\text", "\\sqrt"];
/// What a host, a package or a file begins or ends with, besides the endings of up to three letters.
const ADDRESS_PARTS: &str =
    "www com org html json yaml toml jpeg webp info shop site blog store cloud tech page news live online studio";
const ENTITIES: [&str; 10] = ["amp", "nbsp", "quot", "apos", "lt", "gt", "rsquo", "ldquo", "rdquo", "mdash"];

fn check(facts: &Facts) -> Vec<Check> {
    facts.with_judge(Rule::PlaceholderText, lasting(measured(facts)), |judged, claim| {
        let message = facts.say(Phrase::ShowsPlaceholder, &[&quoted(&claim.words)]);
        let suspicion = judged.suspect(message, claim.held).with_actual(&claim.words);
        let is_on_screen = judged.is_called(PictureKind::Screen);
        (!claim.words.is_empty()).then(|| suspicion.doubted_if(Doubt::MayBeMeant, is_on_screen))
    })
}

fn measured(facts: &Facts) -> Vec<Check> {
    let text = match facts.text() {
        Ok(text) => text,
        Err(why) => return why.for_whole_film(),
    };
    let captions = &facts.film.captions;
    let blocks =
        captions.all().map(|block| (block, true)).chain(captions.other_text.iter().map(|block| (block, false)));
    let checks = blocks
        .flat_map(|(block, is_caption)| block.lines.iter().map(move |line| judge(facts, block, line, is_caption)));
    facts.as_far_as_read(text, checks.chain([Check::Clean]))
}

fn judge(facts: &Facts, block: &Block, line: &Line, is_caption: bool) -> Check {
    let text = &line.reading.text;
    if !line.was_read() && line.span.length() >= SECOND {
        return Why::SmallPrint.during(line.span);
    }
    // OCR is less sure of braces than of letters.
    let is_read = line.reading.confidence >= MOST && line.span.length() > MOMENT / 2;
    let is_shown = |forbidden: &&String| has_words(text, forbidden) || has_words(&block.text, forbidden);
    if is_read && let Some(forbidden) = facts.evidence.policy.forbid.iter().find(is_shown) {
        let message = facts.say(Phrase::ShowsForbiddenText, &[&quoted(forbidden)]);
        return Check::Suspected(
            Suspicion::new(line.span, message)
                .shown(line.span, block.area)
                .with_actual(forbidden)
                .seen_by(Witness::OtherFrames)
                .beyond_judge_if(true),
        );
    }
    let is_code_like = has_template(text)
        || (has_markup(&block.text) && text.contains(['<', '>', '&', '*', '\\', '{']))
        || empty_value(text).is_some()
        || (is_translation_key(text) && !facts.film.is_said(line))
        || (is_caption && is_undefined_in_capitals(text));
    let is_direction = is_caption && has_direction(&block.text) && text.contains(['[', '(']);
    let is_left_over = is_filler(text)
        || is_direction
        || (!is_caption && is_card(&block.text))
        || (is_code_like && !is_meant(facts, line));
    if !is_read || !is_left_over {
        return Check::Clean;
    }
    let message = facts.say(Phrase::ShowsPlaceholder, &[&quoted(text)]);
    let suspicion = Suspicion::new(line.span, message).shown(line.span, line.area).with_actual(text);
    let is_print = !is_caption && facts.film.role_of(line) == Guess { answer: Role::Print, is_sure: true };
    let is_title = !is_filler(text) && !is_code_like && !is_direction && !has_only_card_words(&block.text);
    let is_spoken = is_ordinary_word(facts, line);
    let suspicion = suspicion.seen_by(Witness::OtherFrames).beyond_judge_if(is_spoken);
    Check::Suspected(suspicion.doubted_if(Doubt::MayBeMeant, is_print || is_title || is_spoken))
}

/// Whether a film about programming shows it on purpose, among other code.
fn is_meant(facts: &Facts, line: &Line) -> bool {
    let lines = facts.film.tracks.text.iter().flat_map(|text| &text.lines);
    let is_code = |text: &str| {
        let marks = ["=", "();", "=>", "//", "</", "def ", "function", "const ", "return ", "import ", "$ ", "Error:"];
        marks.iter().any(|mark| text.contains(mark)) || text.ends_with([';', '{', '}'])
    };
    let others = lines.filter(|other| other.span.meets(line.span) && !other.area.touches(line.area));
    let has_code =
        others.filter(|other| is_code(&other.reading.text) && !has_template(&other.reading.text)).count() >= 2;
    has_code || (empty_value(&line.reading.text).is_some() && is_code(&line.reading.text))
}

/// Whether what looks like an empty value is a word of the script or of the voice.
fn is_ordinary_word(facts: &Facts, line: &Line) -> bool {
    // "NaN" is no word, and its letters are in many.
    let in_capitals = is_undefined_in_capitals(&line.reading.text).then_some("undefined");
    let Some(value) = empty_value(&line.reading.text).or(in_capitals).filter(|&value| value != "NaN") else {
        return false;
    };
    facts.film.said_near(line.span).iter().any(|said| String::from_iter(said).contains(value))
}

fn has_template(text: &str) -> bool {
    let is_name = |name: &str| {
        let is_in_name = |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '.');
        name.len() >= WORD && name.starts_with(char::is_alphabetic) && name.chars().all(is_in_name)
    };
    let encloses_name = |open: &str, close: &str| {
        let mut inside = text.split(open).skip(1).filter_map(|rest| Some(rest.split_once(close)?.0));
        inside.any(|name| is_name(name.trim_matches(['{', ' '])))
    };
    // OCR takes two braces for one now and then.
    text.contains("{{") || text.contains("}}") || encloses_name("{", "}") || encloses_name("%(", ")s")
}

/// Brackets that speak to whoever makes the film. A sound cue such as `[upbeat music]` speaks to the viewer.
fn has_direction(text: &str) -> bool {
    let is_direction = |opened: &str| {
        let inside = opened.split([']', ')']).next().unwrap_or_default().to_lowercase();
        DIRECTIONS.iter().any(|direction| inside.contains(direction)) || (text.contains('*') && is_time_range(&inside))
    };
    text.split(['[', '(']).skip(1).any(is_direction)
}

/// Such as `0:30 - 1:30`, after a heading of a script.
fn is_time_range(text: &str) -> bool {
    text.matches([':', '.']).count() == 2 && !text.contains(char::is_alphabetic)
}

/// Three names or more with dots between them, and nothing else. An address or a file ends otherwise.
fn is_translation_key(text: &str) -> bool {
    let names: Vec<&str> = text.trim().split('.').collect();
    let is_name = |name: &&str| {
        name.len() > 1
            && name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
    };
    let [first, _, .., last] = names[..] else { return false };
    let is_address =
        last.len() < WORD || [first, last].iter().any(|name| ADDRESS_PARTS.split(' ').any(|part| part == *name));
    !is_address && names.iter().all(is_name)
}

fn has_markup(text: &str) -> bool {
    let is_tag = |rest: &str| {
        let name = rest.trim_start_matches('/');
        let is_closed = name.split_once('>').is_some_and(|(inside, _)| !inside.ends_with(' '));
        name.starts_with(|first: char| first.is_ascii_lowercase())
            && (is_closed || name.contains("='") || name.contains("=\""))
    };
    let opens_bold = |word: &str| word.strip_prefix("**").is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    // Stars in place of a rude word's letters follow no more than two of them.
    let closes_bold =
        |word: &str| word.strip_suffix("**").is_some_and(|rest| rest.len() >= WORD && !rest.contains('*'));
    let is_bold = text.split(' ').any(|word| opens_bold(word) || closes_bold(word));
    text.split('<').skip(1).any(is_tag)
        || TYPESETTING.iter().any(|mark| text.contains(mark))
        || is_bold
        || has_entity(text)
}

/// Such as `&amp;`, `&#39;` or `&#x27;`.
fn has_entity(text: &str) -> bool {
    let names = text.split('&').skip(1).filter_map(|rest| Some(rest.split_once(';')?.0));
    names.filter(|name| name.len() > 1).any(|name| match name.strip_prefix('#') {
        Some(number) => number.trim_start_matches('x').chars().all(|digit| digit.is_ascii_hexdigit()),
        None => ENTITIES.contains(&name),
    })
}

fn empty_value(text: &str) -> Option<&'static str> {
    let parts: Vec<&str> = text.split(|character: char| !character.is_alphanumeric()).collect();
    // German has "null" for zero, and English has "null and void", so there it must stand for a value.
    let is_value = |value: &&str| *value != "null" || text.trim() == "null" || text.contains(": null");
    EMPTY_VALUES.into_iter().filter(is_value).find(|value| parts.contains(value))
}

/// A caption's style may put every word in capitals.
fn is_undefined_in_capitals(text: &str) -> bool {
    !text.contains(char::is_lowercase) && has_words(text, "undefined")
}

fn is_filler(text: &str) -> bool {
    let spelt: String = letters(text).into_iter().collect();
    FILLERS.iter().any(|filler| spelt.contains(filler))
}

fn is_card(text: &str) -> bool {
    let spelt: String = letters(text).into_iter().collect();
    let has = |parts: &[&str]| parts.iter().any(|part| spelt.contains(part));
    let is_failure = (has(&MEDIA) && has(&FAILURES)) || spelt.starts_with("noimage");
    let is_sample = spelt.strip_prefix("sample").is_some_and(|rest| MEDIA.contains(&rest) || rest == "text");
    is_sample
        || (is_failure && words(text).len() <= LONGEST_CARD)
        || (spelt.contains("placeholder") && words(text).len() <= 2 * LONGEST_CARD)
}

/// But for numbers, and for the name of a file after a colon.
fn has_only_card_words(text: &str) -> bool {
    let spelt = letters(text.split(':').next().unwrap_or_default()).into_iter().filter(|letter| !letter.is_numeric());
    let known = FAILURES.iter().chain(&MEDIA).chain(&["available"]).chain(&CARD_WORDS);
    known.fold(spelt.collect::<String>(), |rest, word| rest.replace(word, "")).is_empty()
}
