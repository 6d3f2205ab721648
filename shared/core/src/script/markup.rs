//! Clock times, tags and entities inside subtitle files.

use super::{Cue, Word};
use crate::time::{Span, Time};
use crate::words::single_spaced;

/// `[hours:]minutes:seconds[,fraction]`, as loosely as real files write it.
pub fn clock(text: &str) -> Option<Time> {
    let text = text.trim();
    let (whole, fraction) = text.rsplit_once([',', '.']).unwrap_or((text, "0"));
    let number = |digits: &str| {
        let plain = (1..=6).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit());
        plain.then(|| digits.parse::<i64>().ok()).flatten()
    };
    let seconds = match whole.split(':').map(number).collect::<Option<Vec<_>>>()?[..] {
        [minutes, seconds @ 0..=60] => minutes * 60 + seconds,
        [hours, minutes @ 0..=60, seconds @ 0..=60] => hours * 3600 + minutes * 60 + seconds,
        _ => return None,
    };
    // `,1000` is a writer rounding 999.6 ms up without carrying.
    let millis = if fraction == "1000" { 1000 } else { number(fraction)? * 1000 / 10_i64.pow(fraction.len() as u32) };
    Some(Time::from_millis(seconds * 1000 + millis))
}

/// A stretch of a cue's text, and when it is spoken if the file says so.
pub struct Run {
    pub text: String,
    pub spoken: Option<Span>,
}

/// Joins runs into a cue. Timed runs may be syllables or phrases: words are cut at white space.
pub(crate) fn cue_from_runs(span: Span, runs: &[Run]) -> Cue {
    let text: String = runs.iter().map(|run| run.text.as_str()).collect();
    let mut words: Vec<Word> = Vec::new();
    let mut inside_word = false;
    for (run, spoken) in runs.iter().filter_map(|run| Some((run, run.spoken?))) {
        for (at, piece) in run.text.split(char::is_whitespace).enumerate() {
            inside_word &= at == 0;
            match words.last_mut() {
                _ if piece.is_empty() => continue,
                Some(word) if inside_word => {
                    word.text.push_str(piece);
                    word.end = spoken.end;
                }
                _ => words.push(Word { text: piece.to_owned(), start: spoken.start, end: spoken.end }),
            }
            inside_word = true;
        }
    }
    let lines: Vec<String> = text.lines().map(single_spaced).filter(|line| !line.is_empty()).collect();
    Cue { start: span.start, end: span.end, text: lines.join("\n"), words }
}

/// How a format treats a `<` that opens no known tag.
#[derive(Clone, Copy, PartialEq)]
pub enum Tags {
    /// WebVTT: every `<` opens a tag.
    All,
    /// SRT has no escapes, so `x < 3` and `<name>` are text.
    Known,
}

/// What is inside the tag that `text` opens with, and what follows it. `None` if another `<` comes before its `>`.
pub(super) fn closed_tag(text: &str) -> Option<(&str, &str)> {
    let rest = text.strip_prefix('<')?;
    let (inside, after) = rest.split_at(rest.find(['<', '>'])?);
    Some((inside, after.strip_prefix('>')?))
}

/// The cue that `payload` draws, with word times where it has `<00:00:01.000>` stamps.
pub(crate) fn tagged_cue(span: Span, payload: &str, tags: Tags) -> Cue {
    let mut stamped = vec![(span.start, String::new())];
    let mut rest = payload;
    while !rest.is_empty() {
        let (text, tag) = rest.split_at(rest.find('<').unwrap_or(rest.len()));
        let (inside, after) = match tags {
            Tags::All => tag.get(1..).map_or(("", ""), |tag| tag.split_once('>').unwrap_or((tag, ""))),
            Tags::Known => closed_tag(tag).unwrap_or_default(),
        };
        let name =
            inside.trim_start_matches('/').split([' ', '.', '/']).next().unwrap_or_default().to_ascii_lowercase();
        let stamp = clock(inside).filter(|_| inside.contains('.'));
        let known = ["b", "i", "u", "s", "c", "v", "br", "em", "font", "span", "strong"].contains(&name.as_str());
        let is_tag = tag.is_empty() || tags == Tags::All || known || stamp.is_some();
        let separator = match is_tag {
            false => "<",
            true if name == "br" => "\n",
            true => "",
        };
        if let Some((_, run)) = stamped.last_mut() {
            run.extend([html_escape::decode_html_entities(text).as_ref(), separator]);
        }
        stamped.extend(stamp.map(|stamp| (stamp, String::new())));
        rest = if is_tag { after } else { &tag[1..] };
    }
    let ends = stamped.iter().skip(1).map(|(start, _)| *start).chain([span.end]);
    let timed = stamped.len() > 1;
    let run = |((start, text), end): (&(Time, String), Time)| Run {
        text: text.clone(),
        spoken: timed.then(|| Span::new(*start, end.max(*start))),
    };
    cue_from_runs(span, &stamped.iter().zip(ends).map(run).collect::<Vec<_>>())
}
