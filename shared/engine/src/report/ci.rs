//! JUnit XML and Markdown, for CI systems.

use super::{Entry, worst_first};
use askama::Template;
use frameaudit_core::language::{Language, Phrase};
use frameaudit_core::verdict::approval::Difference;
use frameaudit_core::verdict::{Finding, Verdict};
use frameaudit_core::words::printable;

#[derive(Template)]
#[template(path = "junit.xml")]
struct Suite<'a> {
    entries: &'a [Entry],
}

impl Suite<'_> {
    fn count(&self, exit_code: u8) -> usize {
        self.entries.iter().filter(|entry| entry.exit_code() == exit_code).count()
    }
}

/// XML 1.0 cannot hold these, even escaped.
fn in_xml(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], " ")
}

fn describe(finding: &Finding) -> String {
    format!("{} {} {}: {}", finding.severity.name(), finding.rule.name(), finding.span(), finding.message_and_fix())
}

fn summary(entry: &Entry, verdict: &Verdict) -> String {
    in_xml(&format!("score {}: {}", score(verdict), entry.standing_in_words(verdict.language)))
}

fn score(verdict: &Verdict) -> String {
    verdict.score.map_or("–".into(), |score| score.to_string())
}

/// One test case for each film.
pub fn junit(entries: &[Entry]) -> String {
    Suite { entries }.to_string()
}

/// A word that Markdown, HTML or a mention could act on goes in a code span, which still reads well as plain text.
fn in_markdown(text: &str) -> String {
    let quoted = |word: &str| {
        if is_active(word) { format!("`{}`", word.replace('`', "'").replace('|', "¦")) } else { word.to_owned() }
    };
    printable(text).split(' ').map(quoted).collect::<Vec<_>>().join(" ")
}

fn is_active(word: &str) -> bool {
    let has_loose = |mark: char, needs_before: fn(char) -> bool, needs_after: fn(char) -> bool| {
        word.match_indices(mark)
            .any(|(at, _)| !word[..at].ends_with(needs_before) || !word[at + 1..].starts_with(needs_after))
    };
    // An emoji's name has a colon at each end, and a time has digits on both sides of each.
    let has_emoji = word.matches(':').count() > 1
        && has_loose(':', char::is_numeric, char::is_numeric)
        && word.contains(char::is_alphabetic);
    let has_formula = word.match_indices('$').any(|(at, _)| !word[at + 1..].starts_with(char::is_numeric));
    let is_link = ["://", "www.", "mailto:", "xmpp:", "gh-"].iter().any(|mark| word.to_lowercase().contains(mark));
    word.contains(['\\', '`', '*', '[', ']', '<', '>', '|', '~', '#', '@'])
        || (word.contains('&') && word.contains(';'))
        || has_loose('_', char::is_alphanumeric, char::is_alphanumeric)
        || has_emoji
        || has_formula
        || is_link
}

fn describe_difference(difference: &Difference) -> String {
    format!("{} {}: {}", difference.kind.name(), difference.span(), difference.in_words())
}

pub fn markdown(entries: &[Entry], language: Language) -> String {
    let heads = [Phrase::Film, Phrase::Result, Phrase::Score, Phrase::Why].map(|head| language.text(head)).join(" | ");
    let mut table = format!("## frameaudit\n\n| {heads} |\n| --- | --- | --- | --- |\n");
    let mut details = String::new();
    for entry in worst_first(entries) {
        let name = in_markdown(&entry.name);
        let (result, points) = entry
            .verdict
            .as_ref()
            .map_or((Phrase::NoVerdict, "–".into()), |verdict| (verdict.result_phrase(), score(verdict)));
        let why = in_markdown(&entry.standing_in_words(language));
        table += &format!("| {name} | {} | {points} | {why} |\n", language.text(result));
        let mut lines = Vec::new();
        if let Some(verdict) = &entry.verdict {
            for finding in &verdict.findings {
                let marks = finding.marks().map(|mark| format!(" ({})", language.text(mark))).collect::<String>();
                let (severity, rule) = (language.text(finding.severity.phrase()), finding.rule.name());
                lines.push(format!(
                    "**{severity}**{marks} `{rule}` {}: {}",
                    finding.span(),
                    in_markdown(&finding.message_and_fix())
                ));
            }
            for difference in verdict.listed_differences() {
                lines.push(format!(
                    "**{}** {}",
                    language.text(Phrase::Changed),
                    in_markdown(&describe_difference(difference))
                ));
            }
            for (label, defect) in verdict.changes.iter().flat_map(|changes| changes.gone()) {
                lines.push(format!("{}: `{}` {}", language.text(label), defect.rule.name(), defect.span()));
            }
            lines.extend(
                verdict.warnings.iter().map(|text| format!("{}: {}", language.text(Phrase::Remark), in_markdown(text))),
            );
        }
        if !lines.is_empty() {
            details += &format!("\n### {name}\n\n- {}\n", lines.join("\n- "));
        }
    }
    format!("{table}{details}\n{}\n", language.text(Phrase::Motto))
}

#[test]
fn markdown_reads_as_plain_text_and_nothing_in_it_acts() {
    let plain = "It ends at 0:04.2–1:00:05.0 (home_fr.mp4): “R&D, from $49 a day!” - 3/4, 50%.";
    assert_eq!(in_markdown(plain), plain);
    for word in
        ["<img", "[a](b)", "@team", "#12", "https://a.b", "WWW.a.b", ":tada:", "*a*", "_a_", "&lt;", "a$", "~a~", "\\"]
    {
        assert_eq!(in_markdown(&format!("a {word} b")), format!("a `{word}` b"));
    }
    assert_eq!(in_markdown("a|`b\nc"), "`a¦'b` c");
}
