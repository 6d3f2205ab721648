//! From probabilities of speech to spans of it, and from those to the windows that are listened to.

use super::{Passage, SAMPLE_RATE, SPEECH_STEP_SAMPLES};
use crate::time::{MOMENT, SECOND, Span, Time, meeting, merged, total_length};

const STEP: Time = Time::from_millis((SPEECH_STEP_SAMPLES * 1000 / SAMPLE_RATE) as i64);
/// Silero's published settings: speech begins above the first probability, and ends below the second.
const BEGINS: f32 = 0.5;
const ENDS: f32 = 0.35;
const SHORTEST_PAUSE: Time = Time::from_millis(100);
const SHORTEST_SPEECH: Time = Time::from_millis(150);
/// Whisper takes 30 s at a time.
pub const LONGEST_WINDOW: Time = Time::from_millis(29_000);
/// Whisper invents words for a longer stretch of music, so a window ends at one.
const LONGEST_PAUSE: Time = Time::from_millis(5000);
/// Sound before and after the speech, which its detector is late for.
const MARGIN: Time = Time::from_millis(200);

pub fn spans(probabilities: &[f32]) -> Vec<Span> {
    let mut steps = Vec::new();
    let mut is_speaking = false;
    for (&probability, at) in probabilities.iter().zip(0..) {
        is_speaking = probability >= if is_speaking { ENDS } else { BEGINS };
        if is_speaking {
            steps.push(Span::new(STEP * at, STEP * (at + 1)));
        }
    }
    let mut spans = merged(steps, SHORTEST_PAUSE);
    spans.retain(|span| span.length() >= SHORTEST_SPEECH);
    spans
}

/// The next stretch to listen to, of the `speech` after `from`. It ends in a pause where it can.
pub fn next_window(speech: &[Span], from: Time) -> Option<Span> {
    let ahead = &speech[speech.partition_point(|span| span.end <= from + MARGIN)..];
    let start = (ahead.first()?.start - MARGIN).max(from);
    let latest_end = start + LONGEST_WINDOW;
    let mut longest_pause: Option<Span> = None;
    for (at, span) in ahead.iter().enumerate() {
        if span.end > latest_end {
            break;
        }
        let Some(next) = ahead.get(at + 1).filter(|next| next.start - span.end < LONGEST_PAUSE) else {
            return Some(Span::new(start, span.end + MARGIN));
        };
        let pause = Span::new(span.end, next.start);
        let is_late = pause.end > start + LONGEST_WINDOW * 2 / 3;
        if is_late && longest_pause.is_none_or(|longest| pause.length() >= longest.length()) {
            longest_pause = Some(pause);
        }
    }
    Some(Span::new(start, longest_pause.map_or(latest_end, |pause| pause.middle().min(pause.start + MARGIN))))
}

/// Where to go on after `passage`. Whisper sometimes stops at the end of a sentence, long before its window does.
pub fn resumption(passage: &Passage, speech: &[Span]) -> Time {
    let Some(last) = passage.words.last().filter(|_| passage.is_understood()) else { return passage.span.end };
    let rest = Span::new(last.span.start + MOMENT, passage.span.end);
    let unheard: Vec<Span> = meeting(speech, rest).iter().filter(|span| span.start >= rest.start).copied().collect();
    let is_much = total_length(&unheard) > SECOND;
    if is_much { (unheard[0].start - MARGIN).max(rest.start) } else { passage.span.end }
}

/// Keeps each word out of the pauses. The speech model gives a pause to the word before it or after it.
pub fn fit_words_to(speech: &[Span], passage: &mut Passage) {
    for word in &mut passage.words {
        let spoken = meeting(speech, word.span).iter().map(|span| span.intersection(word.span));
        let next = speech.get(speech.partition_point(|span| span.end <= word.span.start));
        if let Some(longest) = spoken.max_by_key(|span| span.length()) {
            word.span = longest;
        } else if let Some(next) = next.filter(|next| next.start > word.span.end && next.start < passage.span.end) {
            word.span = Span::new(next.start, next.start + STEP);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span(start: i64, end: i64) -> Span {
        Span::new(Time::from_millis(start), Time::from_millis(end))
    }

    #[test]
    fn a_click_is_no_speech_and_a_breath_is_no_pause() {
        let probabilities =
            [[0.9; 2].as_slice(), &[0.1; 8], &[0.9; 10], &[0.2; 2], &[0.6, 0.4, 0.4], &[0.1; 5]].concat();
        assert_eq!(spans(&probabilities), [span(320, 800)]);
    }

    #[test]
    fn windows_cover_all_speech_and_end_in_pauses() {
        let mut speech: Vec<Span> = (0..40).map(|at| span(at * 3000, at * 3000 + 2500)).collect();
        speech.push(span(200_000, 270_000));
        let windows: Vec<Span> =
            std::iter::successors(next_window(&speech, Time::ZERO), |last| next_window(&speech, last.end)).collect();
        assert!(windows.iter().all(|window| window.length() <= Time::from_millis(30_000)));
        assert!(speech.iter().all(|&own| crate::time::covered(&windows, own) == own.length()));
        assert!(windows.iter().all(|window| speech[..40].iter().all(|own| !own.contains(window.end))));
    }
}
