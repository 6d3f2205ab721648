//! The first stage: one decode of a film gives its measurements and its frames, each bound to its words.

mod frames;
mod listening;
mod pass;
mod second_look;
mod ticking;
mod tracks;
mod transcription;

use crate::media::{MediaError, Probe, Tools, UnnamedFile};
use crate::service::{Order, Unextracted};
use crate::stills::Stills;
use crate::store::file_sha256;
use crate::track_models::{SpeechRecogniser, TrackModels};
use crate::unnamed_store::UnnamedStore;
use frameaudit_core::align::Alignment;
use frameaudit_core::document::{Document, digest};
use frameaudit_core::film::damage::Damage;
use frameaudit_core::judging::manifest::{Film, Manifest, PERCEPTION, ScriptSource};
use frameaudit_core::record::{RECORD_NAME, Record};
use frameaudit_core::rules;
use frameaudit_core::script::{self, ReadScript, Script};
use frameaudit_core::time::{SECOND, Time};
use frameaudit_core::words::printable;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

/// Where a film's words come from.
#[derive(Clone)]
pub enum Words {
    File {
        name: String,
        read: ReadScript,
    },
    /// The film's own text track, if it has one.
    Track,
    None,
}

pub struct Request {
    pub film: Probe,
    /// What the verdict calls the film.
    pub name: String,
    pub words: Words,
    /// About the choice of `words`.
    pub warnings: Vec<String>,
    pub track_models: TrackModels,
}

/// A manifest and its files, under the names that they will be stored with.
pub struct Extraction {
    pub manifest: Manifest,
    pub images: UnnamedStore,
}

/// Refuses what is plainly not a film, before anything slow is done for it.
pub async fn probe(film: &Path, tools: &Tools) -> Result<Probe, MediaError> {
    let film = film.to_owned();
    until_dropped(tools, move |tools| Probe::of(&film, tools)).await
}

/// A film's own text track and chapters, as a script.
pub async fn script_inside(film: &Path, tools: &Tools) -> Result<ReadScript, MediaError> {
    let probe = probe(film, tools).await?;
    until_dropped(tools, move |tools| {
        let mut warnings = Vec::new();
        let track = choose_script(Words::Track, &probe, tools, &mut warnings)?;
        let script =
            Script { scenes: probe.chapters, ..track.map_or(Script::of_cues(Vec::new()), |(script, _)| script) };
        warnings.extend((script.end() == Time::ZERO).then(|| "it has no text track and no chapters".into()));
        Ok(ReadScript { script, warnings })
    })
    .await
}

/// `progress` gets the time decoded so far, and the time expected.
pub async fn extract(
    request: Request,
    tools: &Tools,
    progress: impl Fn(Time, Option<Time>) + Send + 'static,
) -> Result<Extraction, MediaError> {
    until_dropped(tools, move |tools| extract_blocking(request, tools, &progress)).await
}

/// A copy of the film through ffmpeg, with these output options.
pub(crate) async fn copy_with(film: &Path, options: String, tools: &Tools) -> Result<UnnamedFile, MediaError> {
    let probe = probe(film, tools).await?;
    until_dropped(tools, move |tools| probe.copy_with(&options, tools)).await
}

/// Dropping the future stops ffmpeg, and with it the work.
async fn until_dropped<T: Send + 'static>(
    tools: &Tools,
    work: impl FnOnce(&Tools) -> Result<T, MediaError> + Send + 'static,
) -> Result<T, MediaError> {
    let (tools, _cancel) = tools.cancellable();
    tokio::task::spawn_blocking(move || work(&tools).map_err(|error| tools.explained(error)))
        .await
        .unwrap_or_else(|panic| Err(MediaError::Damaged(panic.to_string())))
}

fn extract_blocking(
    request: Request,
    tools: &Tools,
    progress: &dyn Fn(Time, Option<Time>),
) -> Result<Extraction, MediaError> {
    let (probe, mut warnings) = (request.film, request.warnings);
    let (script, source) = choose_script(request.words, &probe, tools, &mut warnings)?.unzip();
    warnings.extend(probe.unused_sound.clone());
    if probe.sound_stream.is_some() && probe.picture_delay >= SECOND {
        let lead = probe.picture_delay.seconds();
        warnings.push(format!("the picture begins {lead:.1} s into the file: the sound before it was not checked"));
    }
    let track_models = &request.track_models;
    let ocr = track_models.ocr.as_deref().map(|ocr| ocr as _);
    let deadline = track_models.time_limit.map(|limit| Instant::now() + limit);
    let plan = pass::Plan { probe: &probe, script: script.as_ref(), ocr, deadline, tools, progress };
    let (pass, heard) = watch_and_listen(&plan, track_models.recogniser.as_deref())?;
    let pass::Pass { scan, kept, frame_rate, complaint, lost, flashes, text, sheets } = pass;
    let complaint = complaint.or(heard.complaint.clone());
    warnings.extend(complaint.map(|cause| format!("the film is damaged in places (ffmpeg: {cause})")));
    let sha256 = file_sha256(&probe.path).map_err(MediaError::Unreadable)?;
    if script
        .as_ref()
        .and_then(|script| script.film_sha256.as_ref())
        .is_some_and(|named| !named.eq_ignore_ascii_case(&sha256))
    {
        warnings.push("the script's film_sha256 is not this film's: it was written for another render".into());
    }

    let sources = tracks::Sources {
        scan: &scan,
        heard: &heard,
        script: script.as_ref(),
        is_track: source.as_ref().is_some_and(|source| source.is_track),
        track_models,
        deadline,
        tools,
    };
    let mut tracks = sources.tracks(text, &kept, &mut warnings)?;
    let masks = scan.masks(&Alignment::of(&tracks).caption_places());
    scan.measure_behind(&masks, &mut tracks.picture);
    let (strays, strobes) = flashes.finish();
    let spans = |is_blank: bool| strays.iter().filter(move |stray| stray.is_blank == is_blank).map(|stray| stray.span);
    (tracks.picture.stray_frames, tracks.picture.stray_shots) = (spans(true).collect(), spans(false).collect());
    tracks.picture.strobes = strobes;
    tracks.damage = Damage { picture: lost, ..heard.damage.clone() };

    let (width, height) = (scan.bounds.width as usize, scan.bounds.height as usize);
    let mut manifest = Manifest {
        version: Manifest::VERSION,
        perception: PERCEPTION,
        film: Film { name: request.name, sha256, duration: scan.end, width, height },
        media: Some(probe.media(frame_rate, tracks.sound.as_ref())),
        script: source,
        weights: track_models.weights_behind(&tracks),
        missing_models: track_models.missing_models.clone(),
        record: Some(RECORD_NAME.into()),
        replays: scan.replays(),
        ..Manifest::default()
    };
    let images = UnnamedStore::new().map_err(MediaError::Scratch)?;
    let film = Alignment::of(&tracks);
    warnings.extend(remark_on_silence(&film).map(str::to_owned));
    let framing = frames::Framing { probe: &probe, scan: &scan, masks: &masks, strays: &strays, tools };
    manifest.frames = framing.frames(&manifest, &film, &kept, &images, &mut warnings)?;
    for (place, suspected) in rules::questions_for_witness(&manifest, &film) {
        manifest.frames[place].suspected.push(suspected);
    }
    let record = Record { sheets, spectrum: sources.spectrum()?, ..Record::of(&film, &manifest.film.sha256) };
    images.write(RECORD_NAME, &record.to_json()).map_err(MediaError::Scratch)?;
    warnings.extend(track_models.warnings.iter().cloned());
    Ok(Extraction { manifest: Manifest { tracks: Some(Box::new(tracks)), warnings, ..manifest }, images })
}

fn watch_and_listen(
    plan: &pass::Plan,
    recogniser: Option<&dyn SpeechRecogniser>,
) -> Result<(pass::Pass, listening::Heard), MediaError> {
    let pass::Plan { probe, deadline, .. } = *plan;
    std::thread::scope(|scope| {
        // If the picture fails, the listening stops.
        let (tools, _cancel) = plan.tools.cancellable();
        let listener = scope.spawn(move || listening::listen(probe, recogniser, deadline, &tools));
        let pass = plan.run()?;
        Ok((pass, listener.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?))
    })
}

/// A film with words and no voice may be meant so, and its makers should know all the same.
fn remark_on_silence(film: &Alignment) -> Option<&'static str> {
    match (&film.tracks.sound, &film.tracks.voice) {
        _ if film.meant.is_empty() || film.tracks.damage.missing_decoder.is_some() => None,
        (None, _) => Some("the film has no sound"),
        (_, Some(voice)) if voice.speech.is_empty() => Some("the film has sound, but no speech was heard"),
        _ => None,
    }
}

fn choose_script(
    words: Words,
    probe: &Probe,
    tools: &Tools,
    warnings: &mut Vec<String>,
) -> Result<Option<(Script, ScriptSource)>, MediaError> {
    let (name, read, is_track) = match words {
        Words::File { name, read } => (name, read, false),
        Words::None => return Ok(None),
        Words::Track => match probe.text_track(tools)?.map(|srt| script::read(&srt)) {
            Some(Ok(read)) => ("the film's subtitle track".to_owned(), read, true),
            Some(Err(error)) => {
                warnings.push(format!("the film's subtitle track was not used: {error}"));
                return Ok(None);
            }
            None => return Ok(None),
        },
    };
    warnings.extend(read.warnings.iter().map(|warning| printable(&format!("{name}: {warning}"))));
    let source = ScriptSource {
        name,
        digest: digest(&[&read.script.to_json()]),
        language: read.script.language.clone(),
        is_track,
    };
    Ok(Some((read.script, source)))
}

impl From<Extraction> for Stills {
    fn from(Extraction { manifest, images }: Extraction) -> Stills {
        Stills { manifest, store: Arc::new(images), folder: String::new() }
    }
}

/// Extracts the film at `path` for the service.
pub async fn fulfil(
    order: Order<'_>,
    path: &Path,
    track_models: TrackModels,
    tools: &Tools,
) -> Result<Stills, Unextracted> {
    let blame = |error: MediaError| match error.is_about_the_film() {
        true => Unextracted::Unusable(error.to_string()),
        false => Unextracted::Unavailable(format!("{}: {error}", order.film.key)),
    };
    let film = probe(path, tools).await.map_err(blame)?;
    if let Some(named) = order.script.as_ref().and_then(|(_, read)| read.script.film_sha256.as_ref())
        && !named.eq_ignore_ascii_case(&file_sha256(path).map_err(|error| blame(MediaError::Unreadable(error)))?)
    {
        return Err(Unextracted::OtherRender);
    }
    let words = order.script.map_or(Words::Track, |(name, read)| Words::File { name, read });
    let request = Request { film, name: order.film.key.clone(), words, warnings: Vec::new(), track_models };
    Ok(extract(request, tools, |_, _| {}).await.map_err(blame)?.into())
}
