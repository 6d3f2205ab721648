//! Advanced SubStation Alpha, and the older SSA.

use super::markup::{Run, clock, cue_from_runs};
use super::{Cue, Cues};
use crate::time::{Span, Time};

const USUAL_COLUMNS: &str = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text";

pub(super) fn recognises(text: &str) -> bool {
    let opening = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with(';'));
    let opening = opening.unwrap_or_default().to_ascii_lowercase();
    ["[script info]", "[events]", "[v4", "dialogue:", "format:"].iter().any(|mark| opening.starts_with(mark))
}

pub(super) fn read(text: &str) -> Cues {
    let names = |format: &str| format.split(',').map(|name| name.trim().to_ascii_lowercase()).collect::<Vec<_>>();
    let mut columns = names(USUAL_COLUMNS);
    let mut in_events = true;
    let mut found = Cues::default();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if line.starts_with('[') {
            in_events = line.eq_ignore_ascii_case("[events]");
        }
        match line.split_once(':') {
            Some((key, format)) if in_events && key.trim().eq_ignore_ascii_case("format") => columns = names(format),
            Some((key, fields)) if key.trim().eq_ignore_ascii_case("dialogue") => match dialogue(fields, &columns) {
                Ok((cue, raw)) => found.add(number, cue, raw),
                Err(cause) => found.damaged(number, cause),
            },
            _ => {}
        }
    }
    found
}

/// The cue, and its text as it is written.
fn dialogue<'a>(fields: &'a str, columns: &[String]) -> Result<(Cue, &'a str), String> {
    let fields: Vec<&str> = fields.splitn(columns.len(), ',').collect();
    let field = |name: &str| {
        let value = columns.iter().position(|column| column == name).and_then(|at| fields.get(at));
        value.copied().ok_or_else(|| format!("the event has no {name} column"))
    };
    let time = |name: &str| {
        let text = field(name)?.trim();
        // Some writers put a colon before the centiseconds.
        let dotted = text.rsplit_once(':').filter(|_| text.matches(':').count() == 3).map(|(a, b)| format!("{a}.{b}"));
        clock(dotted.as_deref().unwrap_or(text)).ok_or_else(|| format!("the event's {name} is not a time"))
    };
    let span = Span::new(time("start")?, time("end")?);
    let raw = field("text")?;
    Ok((cue_from_runs(span, &runs(raw, span.start)), raw))
}

/// The text between override blocks, timed by the `\k` tags before it.
fn runs(text: &str, start: Time) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut spoken: Option<Span> = None;
    let mut drawing = false;
    let mut rest = text;
    while !rest.is_empty() {
        let block = rest.split_once('{').and_then(|(plain, after)| Some((plain, after.split_once('}')?)));
        let (plain, (overrides, after)) = block.unwrap_or((rest, ("", "")));
        if !drawing {
            runs.push(Run { text: plain.replace("\\N", "\n").replace("\\n", " ").replace("\\h", " "), spoken });
        }
        for tag in overrides.split('\\').map(str::trim) {
            let length = ["kf", "ko", "k", "K"].iter().find_map(|name| tag.strip_prefix(name)?.parse::<f64>().ok());
            if let Some(length) =
                length.and_then(|centiseconds| Time::from_seconds(centiseconds.clamp(0.0, 1e6) / 100.0))
            {
                let from = spoken.map_or(start, |span| span.end);
                spoken = Some(Span::new(from, from + length));
            } else if let Some(scale) = tag.strip_prefix('p').and_then(|scale| scale.parse::<u8>().ok()) {
                drawing = scale > 0;
            }
        }
        rest = after;
    }
    runs
}
