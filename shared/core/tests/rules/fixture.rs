//! A faultless film of three scenes as tracks, and ways to spoil it.

use frameaudit_core::align::Alignment;
use frameaudit_core::align::tracks::{ScriptTrack, Tracks};
use frameaudit_core::film::PictureTrack;
use frameaudit_core::judging::manifest::{Film, Frame, Manifest, ScriptSource};
use frameaudit_core::judging::observation::{Judgement, Observation, Outcome, Provenance};
use frameaudit_core::picture::rect::Rect;
use frameaudit_core::policy::Policy;
use frameaudit_core::rule::Rule;
use frameaudit_core::rules::{Doubt, Evidence};
use frameaudit_core::script::Cue;
use frameaudit_core::text::appearance::Appearance;
use frameaudit_core::text::{Contrast, Line, Reading, TextTrack};
use frameaudit_core::time::{Span, Time};
use frameaudit_core::verdict::{Verdict, scoring};
use frameaudit_core::voice::trials::{ScoredTrial, Trial};
use frameaudit_core::voice::{HeardWord, Passage, SoundTrack, VoiceTrack};

pub const SENTENCES: [&str; 3] = [
    "Fresh bread leaves the oven at dawn.",
    "The baker sells 49 loaves before noon.",
    "Nothing is left when the shop closes.",
];
pub const WHITE: [u8; 3] = [235, 128, 128];
/// The top of a subtitle's box.
pub const SUBTITLE_ROW: i32 = 620;

pub fn at(seconds: f64) -> Time {
    Time::from_seconds(seconds).unwrap()
}

pub fn span(start: f64, end: f64) -> Span {
    Span::new(at(start), at(end))
}

/// When the sentence of a scene, from 0, is spoken and shown.
pub fn turn(scene: usize) -> Span {
    span(scene as f64 * 4.0 + 0.5, scene as f64 * 4.0 + 3.5)
}

pub fn reading(text: &str) -> Reading {
    let steps = text.chars().flat_map(|character| [vec![(character, 1.0)], Vec::new()]).collect();
    Reading { text: text.into(), confidence: 0.99, steps, ..Reading::default() }
}

/// The recogniser gave `other` one chance in five, where it read `character`.
pub fn doubt(reading: &mut Reading, character: char, other: char) {
    let step = reading.steps.iter_mut().find(|step| step[..] == [(character, 1.0)]).unwrap();
    *step = vec![(character, 0.8), (other, 0.2)];
}

/// A centred line that reads well, and the same again on a second look.
pub fn line(text: &str, span: Span, row: i32) -> Line {
    let width = text.chars().count() as i32 * 22 + 16;
    let area = Rect { x: 640 - width / 2, y: row, width, height: 50 };
    let gaps = text.matches(' ').count();
    let appearance = Appearance {
        ink: Some(area.grown(-8, -10)),
        colour: Some(WHITE),
        gaps,
        closed_rounds: 3,
        ..Appearance::default()
    };
    let contrasts = vec![Contrast { from: span.start, levels: 200 }];
    Line {
        span,
        area,
        reading: reading(text),
        second_reading: Some(reading(text)),
        appearance,
        contrasts,
        ..Line::default()
    }
}

/// The words share `span` evenly.
pub fn spoken(text: &str, span: Span) -> Vec<HeardWord> {
    let words: Vec<&str> = text.split(' ').collect();
    let edge = |word: usize| span.start + span.length() * word as i64 / words.len() as i64;
    let heard = |word: usize| HeardWord {
        text: words[word].into(),
        span: Span::new(edge(word), edge(word + 1)),
        probability: 0.9,
    };
    (0..words.len()).map(heard).collect()
}

#[derive(Clone)]
pub struct Fixture {
    pub picture: PictureTrack,
    pub text: TextTrack,
    pub sound: Option<SoundTrack>,
    /// What is said, and when. `None` for an audit with no speech model.
    pub said: Option<Vec<(String, Span)>>,
    pub script: Option<ScriptTrack>,
    pub policy: Policy,
    /// By how much the first text of every trial wins, as a logarithm. `None` if no trial ran.
    pub log_odds: Option<f32>,
}

impl Fixture {
    pub fn new() -> Fixture {
        let turns = || SENTENCES.into_iter().enumerate().map(|(scene, text)| (text, turn(scene)));
        let cue =
            |(text, span): (&str, Span)| Cue { start: span.start, end: span.end, text: text.into(), words: Vec::new() };
        let audible = turns().map(|(_, span)| span).collect();
        Fixture {
            picture: PictureTrack {
                bounds: Rect::of_size(1280, 720),
                end: at(12.0),
                cuts: vec![at(4.0), at(8.0)],
                ..PictureTrack::default()
            },
            text: TextTrack {
                lines: turns().map(|(text, span)| line(text, span, SUBTITLE_ROW)).collect(),
                ..TextTrack::default()
            },
            sound: Some(SoundTrack {
                end: at(12.0),
                audible,
                loudness: -18.0,
                closing_drop: 80,
                ..SoundTrack::default()
            }),
            said: Some(turns().map(|(text, span)| (text.to_owned(), span)).collect()),
            script: Some(ScriptTrack { cues: turns().map(cue).collect(), ..ScriptTrack::default() }),
            policy: Policy::default(),
            log_odds: None,
        }
    }

    pub fn unscripted() -> Fixture {
        Fixture { script: None, ..Fixture::new() }
    }

    /// Draws `text` in place of the second scene's subtitle.
    pub fn redrawn(mut self, text: &str) -> Fixture {
        self.text.lines[1] = line(text, turn(1), SUBTITLE_ROW);
        self
    }

    /// The second scene's sentence is `text` in the script and in the voice.
    pub fn rewritten(mut self, text: &str) -> Fixture {
        self.script.as_mut().unwrap().cues[1].text = text.into();
        self.said.as_mut().unwrap()[1].0 = text.into();
        self
    }

    pub fn with_line(mut self, line: Line) -> Fixture {
        self.text.lines.push(line);
        self
    }

    pub fn tracks(&self) -> Tracks {
        let voice = self.said.as_ref().map(|said| {
            let words: Vec<HeardWord> = said.iter().flat_map(|(text, span)| spoken(text, *span)).collect();
            let passage =
                Passage { span: self.picture.span(), language: "en".into(), language_probability: 0.99, words };
            VoiceTrack {
                speech: said.iter().map(|(_, span)| *span).collect(),
                passages: vec![passage],
                ..VoiceTrack::default()
            }
        });
        let mut text = self.text.clone();
        text.lines.sort_by_key(|line| line.span.start);
        let tracks = Tracks {
            picture: self.picture.clone(),
            text: Some(text),
            sound: self.sound.clone(),
            voice,
            script: self.script.clone(),
            ..Tracks::default()
        };
        self.log_odds.into_iter().fold(tracks, tried)
    }

    /// The voice says `text` in the second scene.
    pub fn saying(mut self, text: &str) -> Fixture {
        self.said.as_mut().unwrap()[1].0 = text.into();
        self
    }

    pub fn verdict(&self) -> Verdict {
        verdict_on(self.tracks(), &self.policy)
    }

    pub fn found(&self) -> Vec<String> {
        found_in(&self.verdict())
    }

    /// Each note's rule, and why it is no finding.
    pub fn notes(&self) -> Vec<(Rule, Doubt)> {
        self.verdict().findings.iter().filter_map(|finding| Some((finding.rule, finding.doubt?))).collect()
    }

    pub fn message(&self) -> String {
        self.verdict().findings[0].message.clone()
    }

    pub fn captions(&self) -> Vec<String> {
        self.verdict().captions.into_iter().map(|caption| caption.text).collect()
    }

    /// Why `rule` was not checked, with the seconds if it was so only in part.
    pub fn unknown(&self, rule: Rule) -> Vec<(String, Option<Span>)> {
        let verdict = self.verdict();
        verdict.not_checked.iter().filter(|own| own.rule == rule).map(|own| (own.reason.clone(), own.span())).collect()
    }
}

/// Runs the trials that `tracks` call for. A rival, or the sound played backwards, is `log_odds` less likely.
pub fn tried(mut tracks: Tracks, log_odds: f32) -> Tracks {
    let film = Alignment::of(&tracks);
    let score = |trial: Trial| {
        let loses = |at: usize| at > 0 || trial.is_backwards;
        let log_probabilities =
            (0..trial.texts.len()).map(|at| if loses(at) { -9.0 - log_odds } else { -9.0 }).collect();
        ScoredTrial { trial, log_probabilities }
    };
    let scored = film.trials_of_words().into_iter().chain(film.trials_of_buried_lines()).map(score).collect();
    tracks.voice.as_mut().unwrap().scored = scored;
    tracks
}

pub fn verdict_on(tracks: Tracks, policy: &Policy) -> Verdict {
    verdict_of(&manifest_of(tracks), policy)
}

/// With a frame in the middle of every four seconds.
pub fn manifest_of(tracks: Tracks) -> Manifest {
    let frame = |scene: i64| {
        let time = Time::from_millis(4000 * scene + 2000);
        let piece = Span::new(time - at(2.0), time + at(2.0));
        Frame {
            id: format!("f{scene}"),
            scene: format!("scene-{scene}"),
            shot: scene as usize,
            piece,
            span: piece,
            time,
            shown_at: time,
            ..Frame::default()
        }
    };
    Manifest {
        film: Film { duration: tracks.picture.end, width: 1280, height: 720, ..Film::default() },
        script: tracks.script.as_ref().map(|_| ScriptSource::default()),
        frames: (0..(tracks.picture.end.millis() / 4000).max(1)).map(frame).collect(),
        tracks: Some(Box::new(tracks)),
        ..Manifest::default()
    }
}

pub fn verdict_of(manifest: &Manifest, policy: &Policy) -> Verdict {
    let judged = |frame: &Frame| Outcome::new(&frame.id, Judgement::Judged(Observation::default()), Default::default());
    let outcomes: Vec<Outcome> = manifest.frames.iter().map(judged).collect();
    let evidence = Evidence { manifest, outcomes: &outcomes, repeats: &Default::default(), policy };
    scoring::verdict(&evidence, Provenance::of("test"), Time::ZERO)
}

/// Each finding as `rule start-end`, to the nearest second.
pub fn found_in(verdict: &Verdict) -> Vec<String> {
    for finding in &verdict.findings {
        let is_whole = |fix: &String| !fix.contains("“”");
        assert!(finding.fix.as_ref().is_some_and(is_whole) && finding.scene.is_some(), "{finding:?}");
    }
    let seconds = |time: Time| time.seconds().round();
    verdict.defects().map(|own| format!("{} {}-{}", own.rule.name(), seconds(own.start), seconds(own.end))).collect()
}

pub const NOTHING: [&str; 0] = [];
