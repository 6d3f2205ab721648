//! Text that was given to a voice. Its tags direct the voice, and are not said.

use super::markup::closed_tag;
use super::srt;
use crate::words::single_spaced;

/// SSML's elements that part words, and those that may stand inside one.
const PARTING: [&str; 6] = ["speak", "break", "p", "s", "voice", "audio"];
const INLINE: [&str; 10] =
    ["prosody", "emphasis", "say-as", "sub", "phoneme", "lang", "mark", "bookmark", "w", "token"];

/// Whether `text` has the marks of JSON or SRT, and not only a bracket or an arrow among its words.
pub(super) fn is_json_or_srt(text: &str) -> bool {
    let mut opening = text.chars().filter(|character| !character.is_whitespace());
    let is_json = matches!(
        (opening.next(), opening.next()),
        (Some('{'), Some('"' | '}')) | (Some('['), Some('{' | '[' | '"' | ']'))
    );
    let is_timing =
        |line: &str| srt::looks_like_timing(line) && (line.contains("-->") || !line.contains(char::is_alphabetic));
    is_json || text.lines().any(is_timing)
}

/// Without any tag, direction in square brackets, or arrow.
pub(super) fn spoken(text: &str) -> String {
    let untagged =
        without_tags(text, |name| name.starts_with(|first: char| first.is_ascii_alphabetic() || "?!".contains(first)));
    let plain = without_directions(&untagged);
    plain.split_whitespace().filter(|word| !["->", "-->"].contains(word)).collect::<Vec<_>>().join(" ")
}

/// A scene's narration may speak of other tags, so it loses only SSML's, and the vendors' such as `amazon:effect`.
pub(super) fn without_ssml(text: &str) -> String {
    let is_vendors =
        |name: &str| name.split_once(':').is_some_and(|(vendor, _)| ["amazon", "google", "mstts"].contains(&vendor));
    without_tags(text, |name| PARTING.contains(&name) || INLINE.contains(&name) || name == "?xml" || is_vendors(name))
}

fn without_tags(text: &str, is_tag: impl Fn(&str) -> bool) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(at) = rest.find('<') {
        plain.push_str(&rest[..at]);
        let tag = closed_tag(&rest[at..]).map(|(inside, after)| (name_of(inside), after));
        match tag.filter(|(name, _)| is_tag(name)) {
            Some((name, after)) => {
                plain.push_str(if INLINE.contains(&name) { "" } else { " " });
                rest = after;
            }
            None => {
                plain.push('<');
                rest = &rest[at + 1..];
            }
        }
    }
    plain.push_str(rest);
    if plain == text { plain } else { single_spaced(&html_escape::decode_html_entities(&plain)) }
}

fn name_of(inside_tag: &str) -> &str {
    let is_end = |character: char| character.is_whitespace() || character == '/';
    inside_tag.trim_start_matches('/').split(is_end).next().unwrap_or_default()
}

/// A Markdown link keeps its words, and a bracket that is never closed takes none with it.
fn without_directions(text: &str) -> String {
    let mut pieces = text.split('[');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (inside, after) = piece.split_once(']').unwrap_or(("", piece));
        match after.strip_prefix('(').and_then(|address| address.split_once(')')) {
            Some((_, after)) => plain.extend([inside, after]),
            None => plain.extend([" ", after]),
        }
    }
    plain
}
