//! SubRip. It has no specification, so timing lines anchor the reading and the rest may be sloppy.

use super::Cues;
use super::markup::{Tags, clock, tagged_cue};
use crate::time::{Span, Time};
use crate::words::shortened;

pub(super) fn read(text: &str) -> Cues {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let anchors: Vec<usize> = (0..lines.len()).filter(|&at| looks_like_timing(lines[at])).collect();
    let mut found = Cues::default();
    let preamble = &lines[..anchors.first().copied().unwrap_or(lines.len())];
    if let Some(at) = preamble.iter().position(|line| !line.is_empty() && !is_number(line)) {
        found.damaged(at + 1, "this text has no times");
    }
    for (index, &anchor) in anchors.iter().enumerate() {
        let next = anchors.get(index + 1);
        let mut body = &lines[anchor + 1..next.copied().unwrap_or(lines.len())];
        if let Some(last) = body.iter().rposition(|line| !line.is_empty())
            && is_number(body[last])
            && is_next_cue_number(body, last, next.is_some(), anchor.checked_sub(1).map(|at| lines[at]))
        {
            body = &body[..last];
        }
        // A number after a blank line opens a cue that has lost its timing line.
        if let Some(at) = (2..body.len()).find(|&at| body[at - 1].is_empty() && is_number(body[at])) {
            found.damaged(anchor + at + 2, "this cue has no times");
            body = &body[..at];
        }
        match timing(lines[anchor]) {
            Some(span) => {
                let raw = body.join("\n");
                found.add(anchor + 1, tagged_cue(span, &without_overrides(&raw), Tags::Known), &raw);
            }
            None => {
                found.damaged(anchor + 1, format_args!("`{}` is not a pair of times", shortened(lines[anchor], 60)))
            }
        }
    }
    found.drop_after_restart();
    found
}

/// Tells the next cue's number from a subtitle that ends on a line such as `2024`.
fn is_next_cue_number(body: &[&str], at: usize, cue_follows: bool, own_number: Option<&str>) -> bool {
    let after_gap = at > 0 && body[at - 1].is_empty();
    let just_before_timing = cue_follows && at + 1 == body.len();
    (after_gap && body[..at].iter().any(|line| !line.is_empty()))
        || (just_before_timing && own_number.is_some_and(is_number))
}

fn is_number(line: &str) -> bool {
    !line.is_empty() && line.bytes().all(|byte| byte.is_ascii_digit())
}

/// An arrow in a subtitle's own words has no clock beside it.
pub(super) fn looks_like_timing(line: &str) -> bool {
    let clock_like = |side: &str| {
        side.contains(':') && side.trim().trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
    };
    line.split_once("->").is_some_and(|(start, end)| clock_like(start) || clock_like(end))
}

fn timing(line: &str) -> Option<Span> {
    let (start, end) = line.split_once("->")?;
    // Shifting a file earlier leaves negative times; what is before the first frame is not shown.
    let time = |text: &str| text.strip_prefix('-').map_or_else(|| clock(text), |rest| clock(rest).map(|_| Time::ZERO));
    Some(Span::new(time(start.trim_end_matches('-').trim())?, time(end.split_whitespace().next()?)?))
}

/// Players obey ASS overrides such as `{\an8}` in SRT too.
fn without_overrides(text: &str) -> String {
    let mut pieces = text.split("{\\");
    let first = pieces.next().unwrap_or_default();
    std::iter::once(first).chain(pieces.map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest))).collect()
}
