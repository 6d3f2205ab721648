//! A report's table of captions beside the voice.

use frameaudit_core::rule::Rule;
use frameaudit_core::time::{SECOND, Span};
use frameaudit_core::verdict::{Caption, Finding, Verdict};
use frameaudit_core::words::{joined, letters, word_places, words};

/// A stretch of speech with the captions shown during it, or a caption shown in silence.
pub(super) struct Row<'a> {
    pub span: Span,
    pub captions: Vec<&'a Caption>,
    pub speech: Option<&'a Caption>,
}

pub(super) fn captions_beside_speech(verdict: &Verdict) -> Vec<Row<'_>> {
    let speech = &verdict.speech;
    let mut rows: Vec<Row> =
        speech.iter().map(|said| Row { span: said.span(), captions: Vec::new(), speech: Some(said) }).collect();
    for caption in &verdict.captions {
        let first = speech.partition_point(|said| said.end <= caption.start);
        let during = (first..speech.len()).take_while(|&at| speech[at].start < caption.end);
        match during.max_by_key(|&at| speech[at].span().overlap(caption.span())) {
            Some(at) => rows[at].captions.push(caption),
            None => rows.push(Row { span: caption.span(), captions: vec![caption], speech: None }),
        }
    }
    rows.sort_by_key(|row| row.span.start);
    rows
}

/// The findings that are about words.
pub(super) fn disagreements(verdict: &Verdict) -> Vec<&Finding> {
    let rules = [Rule::SubtitleWrong, Rule::VoiceMismatch, Rule::VoiceMissing, Rule::VoiceReadsMarkup];
    verdict.defects().filter(|finding| rules.contains(&finding.rule)).collect()
}

/// The text of `stretch` in pieces, each with whether it is a word that one of `findings` disputes.
pub(super) fn marked<'a>(stretch: &'a Caption, findings: &[&Finding]) -> Vec<(&'a str, bool)> {
    let near = findings.iter().filter(|finding| finding.span().widened(SECOND / 2).meets(stretch.span()));
    let disputed: Vec<Vec<char>> = near.flat_map(|finding| disputed_words(finding)).collect();
    let (text, mut pieces, mut next) = (stretch.text.as_str(), Vec::new(), 0);
    for place in word_places(text).into_iter().filter(|place| disputed.contains(&letters(&text[place.clone()]))) {
        pieces.extend([(&text[next..place.start], false), (&text[place.clone()], true)]);
        next = place.end;
    }
    pieces.push((&text[next..], false));
    pieces
}

/// Those that only one of what is expected and what is there has.
fn disputed_words(finding: &Finding) -> Vec<Vec<char>> {
    let sides = [&finding.particulars.expected, &finding.particulars.actual];
    let [expected, actual] =
        sides.map(|text| words(text.as_deref().unwrap_or_default()).into_iter().map(letters).collect::<Vec<_>>());
    expected.iter().chain(&actual).filter(|word| expected.contains(word) != actual.contains(word)).cloned().collect()
}

/// What is said during `span`. `None` where there is no speech, and empty where it was not understood.
pub(super) fn heard_during(verdict: &Verdict, span: Span) -> Option<String> {
    let mut stretches = verdict.speech.iter().filter(|said| said.span().meets(span)).peekable();
    stretches.peek()?;
    Some(joined(stretches.map(|said| said.text.as_str())))
}
