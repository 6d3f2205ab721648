//! WebVTT, by the W3C's parsing rules, but for times with a comma or with fewer decimals, and a blank line after them.

use super::Cues;
use super::markup::{Tags, tagged_cue};
use crate::time::{Span, Time};
use crate::words::shortened;
use std::ops::{Range, RangeInclusive};

pub(super) fn read(text: &str) -> Cues {
    let text = text.replace('\0', "\u{fffd}");
    let lines: Vec<&str> = text.split('\n').collect();
    let signature = lines.iter().position(|line| !line.trim().is_empty()).unwrap_or(0);
    let mut found = Cues::default();
    let decimals = decimals_in(&lines);
    let mut at = signature + 1;
    let block_end = |from: usize| (from..lines.len()).find(|&i| lines[i].is_empty() || lines[i].contains("-->"));
    at = block_end(at).unwrap_or(lines.len());
    while let Some(line) = lines.get(at) {
        let mut end = if line.is_empty() { at + 1 } else { block_end(at + 1).unwrap_or(lines.len()) };
        let mut text_start = at + 1;
        if line.contains("-->") && end == at + 1 {
            let set_apart = text_after_gap(&lines, end);
            text_start = set_apart.start;
            end = set_apart.end;
        }
        let timing_follows = lines.get(end).is_some_and(|next| next.contains("-->"));
        if line.contains("-->") {
            let mut payload = &lines[text_start..end];
            // A separator line that holds spaces leaves the next cue's identifier in this cue's text.
            if let [text @ .., gap, _identifier] = payload
                && timing_follows
                && gap.trim().is_empty()
            {
                payload = text;
            }
            match timing(line, &decimals) {
                Some(span) => {
                    let raw = payload.join("\n");
                    found.add(at + 1, tagged_cue(span, &raw, Tags::All), &raw);
                }
                None => found.damaged(at + 1, format_args!("`{}` is not a pair of times", shortened(line, 60))),
            }
        } else if !timing_follows && !is_aside(line) {
            found.damaged(at + 1, "this text has no times");
        }
        at = end;
    }
    found.drop_after_restart();
    found
}

/// Some writers leave a blank line between a cue's times and its text. `gap` is the line after the times, and the
/// range is empty where what follows is no such text.
fn text_after_gap(lines: &[&str], gap: usize) -> Range<usize> {
    let start = gap + lines[gap..].iter().take_while(|line| line.is_empty()).count();
    let end = start + lines[start..].iter().take_while(|line| !line.is_empty() && !line.contains("-->")).count();
    let is_identifier = lines.get(end).is_some_and(|next| next.contains("-->"));
    if start == end || is_identifier || is_aside(lines[start]) { gap..gap } else { start..end }
}

fn is_aside(line: &str) -> bool {
    line.trim().is_empty() || ["NOTE", "STYLE", "REGION"].iter().any(|keyword| line.trim_start().starts_with(keyword))
}

/// The standard wants three decimals. A file whose times are otherwise sound was written by a program that gives fewer.
fn decimals_in(lines: &[&str]) -> RangeInclusive<usize> {
    let timings = lines.iter().filter(|line| line.contains("-->"));
    let sound = timings.clone().filter(|line| timing(line, &(1..=3)).is_some()).count();
    if sound * 2 >= timings.count() { 1..=3 } else { 3..=3 }
}

fn timing(line: &str, decimals: &RangeInclusive<usize>) -> Option<Span> {
    let spaces = [' ', '\t', '\u{c}'];
    let (start, rest) = timestamp(line.trim_start_matches(spaces), decimals)?;
    let rest = rest.trim_start_matches(spaces).strip_prefix("-->")?;
    let (end, _settings) = timestamp(rest.trim_start_matches(spaces), decimals)?;
    Some(Span::new(start, end))
}

fn timestamp<'a>(text: &'a str, decimals: &RangeInclusive<usize>) -> Option<(Time, &'a str)> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let (whole, rest) = text.split_once(['.', ','])?;
    let (fraction, rest) = rest.split_at(digits(rest));
    let number = |field: &str, length: RangeInclusive<usize>| {
        (digits(field) == field.len() && length.contains(&field.len())).then(|| field.parse::<i64>().ok()).flatten()
    };
    let sixtieths = |field: &str| number(field, 2..=2).filter(|&value| value < 60);
    let (hours, minutes, seconds) = match whole.split(':').collect::<Vec<_>>()[..] {
        [minutes, seconds] => (0, minutes, seconds),
        [hours, minutes, seconds] => (number(hours, 1..=6)?, minutes, seconds),
        _ => return None,
    };
    let seconds = hours * 3600 + sixtieths(minutes)? * 60 + sixtieths(seconds)?;
    let millis = number(fraction, decimals.clone())? * 10_i64.pow(3 - fraction.len() as u32);
    Some((Time::from_millis(seconds * 1000 + millis), rest))
}
