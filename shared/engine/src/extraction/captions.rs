//! Reads the burnt-in captions of a film that has no script, from the frames that the decode kept.

use super::pass::Pass;
use crate::judge::TextReader;
use crate::media::{MediaError, Tools};
use crate::picture;
use frameaudit_core::captions::Transcript;
use frameaudit_core::rect::Rect;
use frameaudit_core::script::Cue;
use frameaudit_core::time::{Span, Time};

/// Bands that are read in one film, at about half a second each. A film with more is judged without its captions.
const MOST_READINGS: usize = 1200;

/// The captions in and around `zone`, or why they were not read.
pub(super) fn read(
    pass: &mut Pass,
    zone: Rect,
    reader: &dyn TextReader,
    tools: &Tools,
) -> Result<Result<Vec<Cue>, String>, MediaError> {
    let Pass { scan, candidates, spool, .. } = pass;
    // The whole width, and room for a line more than the usual cue has.
    let band =
        zone.grown(scan.bounds.width, zone.height.min(scan.bounds.height / 12) * 2 / 3).intersection(scan.bounds);
    let mut changes = Vec::new();
    for candidate in candidates.iter() {
        let ticks = scan.ticks_in(candidate.moment);
        let in_band =
            ticks.iter().flat_map(|tick| [tick.appeared, tick.vanished]).flatten().filter(|area| area.touches(band));
        let jumped = ticks.iter().any(|tick| tick.jumped).then_some(band);
        changes.push(in_band.chain(jumped).reduce(Rect::union).or(changes.is_empty().then_some(band)));
    }
    if changes.iter().flatten().count() > MOST_READINGS {
        return Ok(Err(format!("its lettering changes more than {MOST_READINGS} times")));
    }
    let (mut transcript, mut unread): (_, Option<Rect>) = (Transcript::default(), None);
    let mut settled_until = Time::ZERO;
    for (at, (candidate, changed)) in candidates.iter().zip(&changes).enumerate() {
        tools.check_cancelled()?;
        let shot = scan.shot_at(scan.ticks[candidate.tick].time);
        unread = unread.into_iter().chain(*changed).reduce(Rect::union);
        // A moment of one tick, with another change straight after it, is the middle of a fade. It goes with the next.
        let is_passing = scan.ticks_in(candidate.moment).len() == 1 && changes.get(at + 1).is_some_and(Option::is_some);
        if is_passing {
            continue;
        }
        let moment = Span::new(std::mem::replace(&mut settled_until, candidate.moment.end), candidate.moment.end);
        let Some(changed) = unread.take() else {
            transcript.prolong(moment.end, shot);
            continue;
        };
        let frame = spool.picture(candidate.tick).map_err(MediaError::Scratch)?;
        let luma = picture::luma(&picture::crop(&frame, band));
        if transcript.still_shows(&luma, changed.moved(0, -band.y)) {
            transcript.prolong(candidate.moment.end, shot);
            continue;
        }
        let mut lines = match reader.read(&frame, band, Some(zone)) {
            Ok(lines) => lines,
            Err(cause) => return Ok(Err(cause)),
        };
        lines
            .retain(|line| zone.grown(scan.bounds.width, line.area.height).contains(line.area.x, line.area.centre().1));
        lines.iter_mut().for_each(|line| line.area = line.area.moved(0, -band.y));
        transcript.see(moment, shot, luma, lines);
    }
    Ok(Ok(transcript.cues()))
}
