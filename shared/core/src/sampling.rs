//! Chooses, among the kept frames, the ones to judge, and binds each to its scene's words.

use crate::candidates::Candidate;
use crate::limits::MOST_FRAMES;
use crate::looks::words_of;
use crate::manifest::{Frame, Lapse};
use crate::rect::Rect;
use crate::scan::{Scan, TICK};
use crate::script::{Cue, Scene};
use crate::time::{Span, Time};
use crate::timeline::Timeline;
use crate::words::{letters, shortened};

/// A scene gets a frame for about this much of its length.
const USUAL_WINDOW: Time = Time::from_millis(2500);
/// Windows grow in a long film, so that it gets about this many frames unless it has more scenes.
const USUAL_MOST_FRAMES: i64 = 300;
/// While nothing on screen changes, a frame stands for this many windows.
const STILL_WINDOWS: i64 = 6;
/// Script and picture rarely cut on the same frame. A shot that holds less of a scene belongs to its neighbour.
const SHORTEST_PIECE: Time = Time::from_millis(1000);
/// How far off a renderer may draw a cue without being wrong.
const CUE_SLACK: Time = Time::from_millis(1000);
/// The frame without a subtitle must be this near, or else show plainly the same picture.
const FARTHEST_BARE: Time = Time::from_millis(4000);
/// More than a model can be asked about one picture; a very long scene gives the words around the frame.
const LONGEST_NARRATION: usize = 4000;

/// How far inside a word a frame must be for its highlight to be judged: two frames of a film.
const MID_WORD: Time = Time::from_millis(70);
/// Sharp edges that stay put around a cue's lettering, per pixel. On a flat ground there are none but other marks'.
const CROWDED: f32 = 0.004;

#[derive(Debug, thiserror::Error)]
#[error("it has {0} scenes and shots to judge, and the limit is {MOST_FRAMES} frames a film")]
pub struct TooManyFrames(usize);

/// A frame to judge, and the kept frames that give its images.
pub struct Sample {
    pub frame: Frame,
    pub tick: usize,
    pub bare_tick: Option<usize>,
}

pub struct Sampler<'a> {
    pub scan: &'a Scan,
    pub timeline: &'a Timeline,
    /// In order.
    pub candidates: &'a [Candidate],
    /// Each gets a frame from inside it.
    pub lapses: &'a [Lapse],
    pub zone: Option<Rect>,
}

impl Sampler<'_> {
    /// Adds a warning for each scene that can have no frame.
    pub fn sample(&self, warnings: &mut Vec<String>) -> Result<Vec<Sample>, TooManyFrames> {
        let window = USUAL_WINDOW.max(self.scan.end / USUAL_MOST_FRAMES);
        let mut samples: Vec<Sample> = Vec::new();
        let mut unseen = Vec::new();
        for scene in &self.timeline.scenes {
            let before = samples.len();
            for piece in self.pieces(scene) {
                self.sample_piece(scene, piece, window, &mut samples);
            }
            if samples.len() == before {
                unseen.push(shortened(&scene.id, 40));
            }
        }
        for lapse in self.lapses {
            self.witness(lapse.span, &mut samples);
        }
        if !unseen.is_empty() {
            let names = shortened(&unseen.join(", "), 200);
            warnings
                .push(format!("no frame for {names}: past the end of the picture, or under a tenth of a second long"));
        }
        if samples.len() > MOST_FRAMES {
            return Err(TooManyFrames(samples.len()));
        }
        samples.sort_by_key(|sample| sample.tick);
        let digits = samples.len().to_string().len().max(2);
        for (sample, number) in samples.iter_mut().zip(1..) {
            let id = format!("f{number:0digits$}");
            sample.frame.image = format!("frames/{id}.jpg");
            sample.frame.bare_image = sample.bare_tick.map(|_| format!("frames/{id}-bare.jpg"));
            sample.frame.id = id;
        }
        Ok(samples)
    }

    /// Adds a frame from inside `span` unless there is one. For a span past the picture's end, that is the last frame.
    fn witness(&self, span: Span, samples: &mut Vec<Sample>) {
        let inside = self.candidates_in(span).iter().max_by_key(|candidate| span.depth(self.time(candidate)));
        let Some(candidate) = inside.or(self.candidates.last().filter(|_| span.end > self.scan.end)) else { return };
        let time = self.time(candidate);
        let scene = self.timeline.scenes.iter().max_by_key(|scene| scene.span().depth(time));
        let is_witnessed =
            samples.iter().any(|sample| sample.tick == candidate.tick || span.contains(sample.frame.shown_at));
        if let Some(scene) = scene.filter(|_| !is_witnessed) {
            let piece = self.scan.shots[self.scan.shot_at(time)].span;
            let mut frame = self.bind(candidate, scene, piece, candidate.moment);
            if !scene.span().contains(time) {
                frame.narration.clear();
            }
            samples.push(Sample { frame, tick: candidate.tick, bare_tick: None });
        }
    }

    /// How much else stands in the lettering of the cue that is on screen at this frame.
    fn clutter(&self, candidate: &Candidate) -> f32 {
        let edges = self.timeline.cues_at(self.time(candidate)).flat_map(|cue| [cue.start, cue.end]);
        let ticks = edges.flat_map(|edge| self.scan.ticks_in(Span::new(edge - TICK, edge + TICK * 2)));
        ticks
            .chain(self.scan.ticks_in(candidate.moment))
            .filter(|tick| !tick.jumped)
            .map(|tick| tick.clutter)
            .fold(0.0, f32::max)
    }

    /// A frame for each cue that has none yet, and either brought no lettering or stands among other marks on a flat
    /// ground. The most crowded come first.
    fn suspects(&self, piece: Span, picks: &[(Span, Candidate)]) -> Vec<(Span, Candidate)> {
        let mut suspects = Vec::new();
        for cue in self.timeline.cues_in(piece).map(|cue| cue.span().intersection(piece)) {
            let best = self.candidates_in(cue).iter().max_by_key(|candidate| self.rank(candidate, piece, cue));
            let is_suspect = |candidate: &&Candidate| {
                let is_undrawn =
                    self.zone.is_some() && cue.length() >= TICK * 5 && self.scan.lettering_of(cue).is_none();
                let is_crowded = self.scan.ticks[candidate.tick].is_graphic() && self.clutter(candidate) >= CROWDED;
                is_crowded || (is_undrawn && self.is_clear(candidate, piece))
            };
            if !picks.iter().any(|(_, picked)| cue.contains(self.time(picked))) {
                suspects.extend(best.filter(is_suspect).map(|candidate| (cue, *candidate)));
            }
        }
        suspects.sort_by(|a, b| self.clutter(&b.1).total_cmp(&self.clutter(&a.1)));
        suspects.truncate(picks.len() + 1);
        suspects
    }

    /// The scene cut into its shots.
    fn pieces(&self, scene: &Scene) -> Vec<Span> {
        let shots = &self.scan.shots[self.scan.shot_at(scene.start)..=self.scan.shot_at(scene.end)];
        let pieces = shots.iter().map(|shot| shot.span.intersection(scene.span()));
        let mut pieces: Vec<Span> = pieces.filter(|piece| !self.candidates_in(*piece).is_empty()).collect();
        let longest = pieces.iter().map(|piece| piece.length()).max().unwrap_or_default();
        pieces.retain(|piece| piece.length() >= SHORTEST_PIECE.min(longest));
        pieces
    }

    fn sample_piece(&self, scene: &Scene, piece: Span, window: Time, samples: &mut Vec<Sample>) {
        let count = ((piece.length() + window / 2).millis() / window.millis()).max(1);
        let edge = |index: i64| piece.start + piece.length() * index / count;
        let windows = (0..count).map(|index| Span::new(edge(index), edge(index + 1)));
        let best = |window: Span| {
            let ranked = self.candidates_in(window).iter().max_by_key(|candidate| self.rank(candidate, piece, window));
            ranked.map(|candidate| (window, *candidate))
        };
        let mut picks: Vec<(Span, Candidate)> = windows.filter_map(best).collect();
        if picks.iter().any(|(_, candidate)| self.is_clear(candidate, piece)) {
            picks.retain(|(_, candidate)| self.is_clear(candidate, piece));
        }
        picks.extend(self.suspects(piece, &picks));
        picks.sort_by_key(|(_, candidate)| candidate.tick);
        picks.dedup_by_key(|(_, candidate)| candidate.tick);
        let first = samples.len();
        for (span, candidate) in picks {
            let mut frame = self.bind(&candidate, scene, piece, span);
            frame.leads = samples.len() == first;
            match samples[first..].last_mut().map(|sample| &mut sample.frame) {
                Some(last)
                    if last.subtitle == frame.subtitle
                        && last.span.length() < window * STILL_WINDOWS
                        && !self.scan.changed_during(Span::new(last.shown_at, frame.shown_at)) =>
                {
                    last.span = last.span.union(span);
                }
                _ => {
                    let bare_tick = frame.cue.and_then(|_| self.bare_beside(&candidate, piece));
                    samples.push(Sample { frame, tick: candidate.tick, bare_tick });
                }
            }
        }
    }

    fn time(&self, candidate: &Candidate) -> Time {
        self.scan.ticks[candidate.tick].time
    }

    fn candidates_in(&self, span: Span) -> &[Candidate] {
        let index = |time: Time| self.candidates.partition_point(|candidate| self.time(candidate) < time);
        &self.candidates[index(span.start)..index(span.end.max(span.start))]
    }

    fn is_clear(&self, candidate: &Candidate, piece: Span) -> bool {
        let time = self.time(candidate);
        self.scan.shots[self.scan.shot_at(time)].clear.contains(time) && piece.depth(time) >= TICK
    }

    /// Greater is better: clear of transitions, well inside a cue, at rest, then where a collision is likeliest.
    fn rank(&self, candidate: &Candidate, piece: Span, window: Span) -> impl Ord + use<> {
        let tick = &self.scan.ticks[candidate.tick];
        let in_cue = self.timeline.cues_at(tick.time).map(|cue| cue.span().depth(tick.time)).max();
        let clutter = self
            .scan
            .ticks_in(Span::new(candidate.moment.start, candidate.moment.end + TICK))
            .iter()
            .map(|tick| tick.clutter);
        (
            self.is_clear(candidate, piece),
            in_cue.map(|depth| depth.min(TICK)),
            self.timeline.cues_at(tick.time).find_map(|cue| spoken_word(cue, tick.time)).map(|(_, words)| words >= 3),
            // A frame held over from the scene before is the right picture, but one of the scene's own is plainer proof.
            piece.contains(tick.timestamp),
            candidate.moment.length().millis().min(TICK.millis() * 2) / (TICK.millis() * 3 / 2),
            (clutter.fold(0.0, f32::max) * 10.0) as u32,
            candidate.moment.length().min(TICK * 5).millis() / TICK.millis(),
            std::cmp::Reverse(tick.time.distance(window.middle())),
        )
    }

    fn bind(&self, candidate: &Candidate, scene: &Scene, piece: Span, window: Span) -> Frame {
        let tick = &self.scan.ticks[candidate.tick];
        let shown = || self.timeline.cues_at(tick.time);
        let cue = shown().map(|cue| cue.span()).reduce(Span::union);
        let instant = Span::new(tick.time, tick.time);
        let texts_around =
            |span: Span| self.timeline.cues_in(span.widened(CUE_SLACK)).take(40).map(|cue| cue.text.clone()).collect();
        Frame {
            scene: scene.id.clone(),
            shot: self.scan.shot_at(tick.time),
            piece,
            span: window,
            time: tick.timestamp,
            shown_at: tick.time,
            narration: narration_near(scene, tick.time),
            subtitle: shown().take(4).map(|cue| cue.text.as_str()).collect::<Vec<_>>().join("\n"),
            cue,
            nearby_cues: texts_around(cue.unwrap_or(instant)),
            timely_cues: texts_around(instant),
            spoken: shown()
                .next()
                .filter(|_| shown().count() == 1)
                .and_then(|cue| spoken_word(cue, tick.time))
                .map(|(at, _)| at),
            lettering: cue.and_then(|cue| self.scan.lettering_of(cue)),
            cue_changes: cue.is_some_and(|cue| {
                self.scan.ticks_in(cue.widened(TICK * -3)).iter().filter(|tick| tick.appeared.is_some()).count() >= 2
            }),
            is_graphic: tick.is_graphic(),
            picture: tick.fingerprint(),
            is_live_and_fixed: self.scan.is_live_and_fixed(piece, self.zone),
            ..Frame::default()
        }
    }

    /// The nearest kept frame of the same shot on which the script has no subtitle.
    fn bare_beside(&self, candidate: &Candidate, piece: Span) -> Option<usize> {
        let time = self.time(candidate);
        let near = self.candidates_in(Span::new(time, time).widened(FARTHEST_BARE * 8).intersection(piece));
        let bare = near.iter().filter(|other| {
            let instant = self.time(other);
            self.is_clear(other, piece)
                && self.timeline.cues_in(Span::new(instant, instant).widened(TICK / 2)).next().is_none()
                && (instant.distance(time) <= FARTHEST_BARE
                    || self.scan.ticks[other.tick].looks_like(&self.scan.ticks[candidate.tick]))
        });
        bare.min_by_key(|other| self.time(other).distance(time)).map(|other| other.tick)
    }
}

/// Which of the cue's words the voice is well inside at `time`, and how many the cue has. Timed words are matched
/// by their letters, since a voice and a renderer may count `l'eau` or a spaced `?` differently.
fn spoken_word(cue: &Cue, time: Time) -> Option<(usize, usize)> {
    let timed = cue.words.iter().position(|word| word.span().depth(time) >= MID_WORD)?;
    let spelt =
        |words: &[crate::script::Word]| words.iter().flat_map(|word| letters(&word.text)).collect::<Vec<char>>();
    let (start, so_far) = (spelt(&cue.words[..timed]).len(), spelt(&cue.words[..=timed]));
    let words = words_of(&cue.text);
    let at = words.iter().position(|word| word.contains(&start) && start < so_far.len() && so_far.len() <= word.end)?;
    letters(&cue.text).starts_with(&so_far).then_some((at, words.len()))
}

fn narration_near(scene: &Scene, time: Time) -> String {
    let spare = scene.narration.chars().count().saturating_sub(LONGEST_NARRATION) as i64;
    let skipped = spare * (time - scene.start).millis().max(0) / scene.span().length().millis().max(1);
    scene.narration.chars().skip(skipped as usize).take(LONGEST_NARRATION).collect()
}
