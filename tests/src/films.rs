//! Renders narrated, subtitled films with ffmpeg and espeak-ng, with whatever faults the caller plants.

use crate::ffmpeg;
use frameaudit_core::document::Document;
use frameaudit_core::script::{Cue, Scene, Script, Word};
use frameaudit_core::time::Time;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// What espeak-ng writes.
const SAMPLE_RATE: usize = 22_050;
const PAUSE: Time = Time::from_millis(500);

#[derive(Clone)]
pub enum Source {
    /// A file of `tests/photos`, without its extension.
    Photo(&'static str),
    Slide(String),
    /// An ffmpeg source filter.
    Generated(String),
}

#[derive(Clone)]
pub struct Take {
    pub source: Source,
    pub narration: String,
    /// ffmpeg filters for the picture, once it fills the frame.
    pub filters: String,
    /// Other text, and how far its foot is below the subtitle's, in heights of a line.
    pub label: Option<(String, f32)>,
    /// Changes each subtitle's ASS text before it is drawn.
    pub redraw: fn(&str) -> String,
    /// Words by which a karaoke highlight is ahead of the voice.
    pub highlight_lead: usize,
    pub silent: bool,
    /// A file of `tests/voice`, without its extension, to be heard in place of espeak-ng.
    pub recording: Option<&'static str>,
}

impl Take {
    pub fn new(source: Source, narration: &str) -> Take {
        Take {
            source,
            narration: narration.into(),
            filters: "null".into(),
            label: None,
            redraw: str::to_owned,
            highlight_lead: 0,
            silent: false,
            recording: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Outlined,
    Boxed,
    Karaoke,
}

#[derive(Clone)]
pub struct Film {
    pub language: &'static str,
    pub size: (u32, u32),
    pub style: Style,
    pub font: &'static str,
    /// Where the subtitle's foot is, as a share of the height.
    pub foot: f32,
    pub words_per_cue: usize,
    /// A scene's cues fill it, so that no frame is without a subtitle.
    pub is_gapless: bool,
    /// How much later than the script says each cue is drawn.
    pub subtitle_delay: Time,
    /// An `xfade` transition.
    pub transition: Option<&'static str>,
    /// How much earlier than its script the film ends.
    pub lost_ending: Time,
    /// ffmpeg filters for the sound.
    pub sound_filters: String,
    pub takes: Vec<Take>,
}

pub struct Rendered {
    pub film: PathBuf,
    pub script: Script,
}

impl Rendered {
    /// Writes the script's cues as SRT, and returns that file.
    pub fn srt(&self) -> PathBuf {
        let clock = |time: Time| {
            format!("00:{:02}:{:02},{:03}", time.millis() / 60_000, time.millis() / 1000 % 60, time.millis() % 1000)
        };
        let cues = self.script.cues().into_iter().zip(1..);
        let text: Vec<String> =
            cues.map(|(cue, n)| format!("{n}\n{} --> {}\n{}\n", clock(cue.start), clock(cue.end), cue.text)).collect();
        let path = self.film.with_extension("cues.srt");
        fs::write(&path, text.join("\n")).unwrap();
        path
    }
}

impl Film {
    pub fn new(language: &'static str, takes: Vec<Take>) -> Film {
        let (size, style, font) = ((960, 540), Style::Outlined, "DejaVu Sans");
        Film {
            language,
            size,
            style,
            font,
            foot: 0.92,
            words_per_cue: 7,
            is_gapless: false,
            subtitle_delay: Time::ZERO,
            transition: None,
            lost_ending: Time::ZERO,
            sound_filters: "anull".into(),
            takes,
        }
    }

    /// Writes the film, and its script JSON beside it.
    pub fn render(&self, film: &Path) -> Rendered {
        let work = tempfile::tempdir().unwrap();
        let work = work.path();
        let scenes = self.record(work);
        fs::write(work.join("text.ass"), self.lettering(&scenes)).unwrap();
        let (width, height) = self.size;
        let fade = if self.transition.is_some() { 0.3 } else { 0.0 };
        let (mut inputs, mut graph) = (String::new(), String::new());
        for (at, (take, scene)) in self.takes.iter().zip(&scenes).enumerate() {
            let fill = format!(
                "scale={width}:{height}:force_original_aspect_ratio=increase,crop={width}:{height},format=yuv420p"
            );
            let source = match &take.source {
                Source::Photo(name) => {
                    fs::copy(
                        format!("{}/photos/{name}.jpg", env!("CARGO_MANIFEST_DIR")),
                        work.join(format!("{at}.jpg")),
                    )
                    .unwrap();
                    format!("movie={at}.jpg,{fill},loop=-1:1,settb=1/25,setpts=N")
                }
                Source::Slide(_) => format!("color=0x1d3557:s={width}x{height},drawbox=0:0:iw:ih/30:0xe9c46a:fill"),
                Source::Generated(source) => format!("{source},{fill}"),
            };
            let frames = ((scene.end.seconds() + fade) * 25.0).round() - (scene.start.seconds() * 25.0).round();
            graph += &format!(
                "{source},fps=25,trim=end_frame={frames},{},scale={width}:{height},format=yuv420p,setsar=1[v{at}];",
                take.filters
            );
            inputs += &match (at, self.transition) {
                (0, _) => "[v0]null".to_owned(),
                (_, None) => format!("[x{at}];[x{at}][v{at}]concat"),
                (_, Some(kind)) => format!("[x{at}];[x{at}][v{at}]xfade={kind}:{fade}:{}", scene.start.seconds()),
            };
        }
        let length = (scenes[scenes.len() - 1].end - self.lost_ending).seconds();
        let encoding = format!(
            "-t {length} -r 25 -pix_fmt yuv420p -c:v libx264 -preset superfast -crf 24 -af {} -c:a aac -b:a 48k",
            self.sound_filters
        );
        ffmpeg(
            work,
            &format!(
                "-f s16le -ar {SAMPLE_RATE} -i voice.raw -filter_complex {graph}{inputs},ass=text.ass {encoding} film.mp4"
            ),
        );
        fs::create_dir_all(film.parent().unwrap()).unwrap();
        fs::copy(work.join("film.mp4"), film).unwrap();
        let script = Script { language: Some(self.language.into()), scenes, ..Script::of_cues(Vec::new()) };
        fs::write(film.with_extension("json"), script.to_json()).unwrap();
        Rendered { film: film.to_owned(), script }
    }

    /// As 16-bit samples.
    fn speak(&self, take: &Take, work: &Path) -> Vec<u8> {
        let Some(name) = take.recording else {
            let mut espeak = Command::new("espeak-ng");
            espeak.args(["-z", "--stdout", "-s", "190", "-v", self.language, "--", &take.narration]);
            return espeak.output().expect("espeak-ng is installed").stdout.split_off(44);
        };
        fs::copy(format!("{}/voice/{name}.flac", env!("CARGO_MANIFEST_DIR")), work.join("said.flac")).unwrap();
        ffmpeg(work, &format!("-i said.flac -ar {SAMPLE_RATE} -f s16le said.raw"));
        fs::read(work.join("said.raw")).unwrap()
    }

    /// Speaks each take, and shares its length among its words by their letters.
    fn record(&self, work: &Path) -> Vec<Scene> {
        let mut voice: Vec<u8> = Vec::new();
        let mut scenes = Vec::new();
        for (take, number) in self.takes.iter().zip(1..) {
            let spoken = self.speak(take, work);
            let clock = |bytes: usize| Time::from_millis((bytes * 500 / SAMPLE_RATE) as i64);
            let (start, length) = (clock(voice.len()), clock(spoken.len()));
            let pause = vec![0; PAUSE.millis() as usize * SAMPLE_RATE / 1000 * 2];
            voice.extend([&pause[..], &if take.silent { vec![0; spoken.len()] } else { spoken }, &pause].concat());

            let texts: Vec<&str> = take.narration.split(' ').collect();
            let weight = |words: &[&str]| words.iter().map(|word| word.chars().count() as i64 + 3).sum::<i64>();
            let edge = |word: usize| start + PAUSE + length * weight(&texts[..word]) / weight(&texts);
            let words: Vec<Word> = (0..texts.len())
                .map(|at| Word { text: texts[at].into(), start: edge(at), end: edge(at + 1) })
                .collect();
            let cue = |words: &[Word]| Cue {
                start: words[0].start,
                end: words[words.len() - 1].end,
                text: words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" "),
                words: if self.style == Style::Karaoke { words.to_vec() } else { Vec::new() },
            };
            let mut subtitles: Vec<Cue> =
                words.chunks(words.len().div_ceil(words.len().div_ceil(self.words_per_cue))).map(cue).collect();
            if self.is_gapless {
                let last = subtitles.len() - 1;
                (subtitles[0].start, subtitles[last].end) = (start, clock(voice.len()));
            }
            scenes.push(Scene {
                id: format!("scene-{number}"),
                start,
                end: clock(voice.len()),
                narration: take.narration.clone(),
                subtitles,
            });
        }
        fs::write(work.join("voice.raw"), voice).unwrap();
        scenes
    }

    fn lettering(&self, scenes: &[Scene]) -> String {
        let (width, height) = self.size;
        let size = width.min(height) as f32 / 15.0;
        let border = if self.style == Style::Boxed { "&H60000000,3,5" } else { "&H00101010,1,2.5" };
        let margin = (height as f32 * (1.0 - self.foot)) as u32;
        let mut ass = format!(
            "[Script Info]\nScriptType: v4.00+\nPlayResX: {width}\nPlayResY: {height}\n[V4+ Styles]\n\
             Format: Name,Fontname,Fontsize,PrimaryColour,OutlineColour,BorderStyle,Outline,Bold,Alignment,MarginL,MarginR,MarginV\n\
             Style: Cue,{},{size},&H00FFFFFF,{border},-1,2,30,30,{margin}\n\
             Style: Other,Liberation Serif,{size},&H00C0F0FF,&H00202020,1,1.5,0,2,30,30,0\n\
             [Events]\nFormat: Layer,Start,End,Style,Text\n",
            self.font
        );
        let clock =
            |time: Time| format!("0:{:02}:{:05.2}", time.millis() / 60_000, (time.millis() % 60_000) as f32 / 1000.0);
        let mut draw = |layer: u8, start: Time, end: Time, style: &str, text: &str| {
            ass += &format!("Dialogue: {layer},{},{},{style},{text}\n", clock(start), clock(end));
        };
        for (take, scene) in self.takes.iter().zip(scenes) {
            if let Source::Slide(text) = &take.source {
                draw(0, scene.start, scene.end, "Other", &format!(r"{{\an7\bord0\fs{}\pos(60,70)}}{text}", size * 1.4));
            }
            if let Some((text, below)) = &take.label {
                let foot = height as f32 * self.foot + below * size;
                draw(0, scene.start, scene.end, "Other", &format!(r"{{\q2\pos({},{foot})}}{text}", width / 2 + 20));
            }
            for cue in &scene.subtitles {
                let delay = self.subtitle_delay;
                if cue.words.is_empty() {
                    draw(1, cue.start + delay, cue.end + delay, "Cue", &(take.redraw)(&cue.text));
                }
                for (at, word) in cue.words.iter().enumerate() {
                    let mut texts: Vec<String> = cue.words.iter().map(|word| word.text.clone()).collect();
                    let lit = &mut texts[(at + take.highlight_lead) % cue.words.len()];
                    *lit = format!(r"{{\c&H40A0FF&}}{lit}{{\c&HFFFFFF&}}");
                    draw(1, word.start + delay, word.end + delay, "Cue", &(take.redraw)(&texts.join(" ")));
                }
            }
        }
        ass
    }
}
