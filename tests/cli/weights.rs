//! Downloading weights, and doing without the OCR ones.

use crate::harness::{Scratch, defects, installed_models};
use axum::http::{HeaderMap, StatusCode, Uri};
use frameaudit_core::picture::yuv::Yuv;
use frameaudit_embedded::weights::{FOR_DOUBTS, FOR_PICTURES, FOR_TEXT, FOR_VOICE, Models, Weights};
use frameaudit_embedded::{Hub, Memo, load_track_models};
use frameaudit_tests::films::Style;
use frameaudit_tests::server::Server;
use frameaudit_tests::tour::tour;
use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

const ABC: Weights = Weights {
    repository: "owner/model",
    revision: "r1",
    file: "weights.bin",
    bytes: 3,
    sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
};

#[tokio::test]
async fn a_download_resumes_and_is_verified() {
    // It never gives more than one byte.
    let hub = Server::start(axum::Router::new().fallback(|headers: HeaderMap| async move {
        match headers.get("range").map(|range| range.to_str().unwrap()) {
            None => (StatusCode::OK, "a"),
            Some("bytes=1-") => (StatusCode::PARTIAL_CONTENT, "b"),
            Some(_) => (StatusCode::PARTIAL_CONTENT, "c"),
        }
    }));
    let scratch = Scratch::new();
    let (hub, models) = (Hub { endpoint: hub.url.clone(), token: None }, Models { folder: scratch.path("models") });

    scratch.write("models/owner/model/weights.bin.part", "x");
    assert!(hub.fetch(&ABC, &models, drop).await.unwrap_err().to_string().contains("SHA-256"));
    assert!(models.lacks(&ABC));

    hub.fetch(&ABC, &models, drop).await.unwrap();
    assert_eq!(scratch.read("models/owner/model/weights.bin"), b"abc");
}

#[tokio::test]
async fn a_download_rides_out_errors_sends_the_token_and_starts_again_where_there_are_no_ranges() {
    let requests = Arc::new(AtomicUsize::new(0));
    let hub = Server::start(axum::Router::new().fallback(move |headers: HeaderMap| async move {
        match requests.fetch_add(1, Ordering::Relaxed) {
            _ if headers.get("authorization").is_none_or(|token| token != "Bearer hf_abc") => {
                (StatusCode::UNAUTHORIZED, "")
            }
            0 => (StatusCode::SERVICE_UNAVAILABLE, ""),
            1 => (StatusCode::TOO_MANY_REQUESTS, ""),
            _ => (StatusCode::OK, "abc"),
        }
    }));
    let mut scratch = Scratch::new();
    let models = Models { folder: scratch.path("models") };
    scratch.write("models/owner/model/weights.bin.part", "x");
    Hub { endpoint: hub.url.clone(), token: Some("hf_abc".into()) }.fetch(&ABC, &models, drop).await.unwrap();
    assert_eq!(scratch.read("models/owner/model/weights.bin"), b"abc");

    scratch.environment.extend([("HF_ENDPOINT", hub.url.clone()), ("FRAMEAUDIT_MODELS", "models".into())]);
    scratch.run("models fetch").is_refused_with(&["401"]);
    scratch.environment.push(("HF_TOKEN", "hf_abc".into()));
    scratch.run("models fetch").is_refused_with(&["ended early"]);
}

#[tokio::test]
async fn the_hubs_own_ocr_files_are_downloaded_and_read_a_line() {
    let [detector, alphabet, recogniser] = FOR_TEXT;
    let hub = Server::start(axum::Router::new().fallback(async |uri: Uri| {
        let weights = FOR_TEXT
            .into_iter()
            .find(|weights| uri.path().contains(weights.revision) && uri.path().ends_with(weights.file));
        std::fs::read(installed_models().path(weights.unwrap())).unwrap()
    }));
    let scratch = Scratch::new();
    let (hub, models) = (Hub { endpoint: hub.url.clone(), token: None }, Models { folder: scratch.path("models") });
    for weights in [detector, recogniser] {
        hub.fetch(weights, &models, drop).await.expect("`make weights` installs the pinned files");
    }
    // Where the hub refuses it, the installed alphabet lacks the settings that the hub's begins with.
    let letters = std::fs::read_to_string(installed_models().path(alphabet)).unwrap();
    std::fs::write(models.path(alphabet), &letters).unwrap();

    let words = "Größe: 49 € for 'no' café!";
    scratch.write("line.txt", words);
    scratch.ffmpeg("-f lavfi -i color=s=640x96,drawtext=textfile=line.txt:font=Sans:fontsize=36:fontcolor=white:x=20:y=30 -frames:v 1 -pix_fmt yuv420p line.yuv");
    let frame = Yuv { width: 640, height: 96, planes: scratch.read("line.yuv") };
    let ocr = load_track_models(&models, &Memo::default(), "").unwrap().ocr.unwrap();
    let lines = ocr.find(&frame, frame.bounds(), 1.0).unwrap();
    assert_eq!(lines.iter().map(|&line| ocr.read(&frame, line).unwrap().text).collect::<Vec<_>>(), [words]);

    let first_lines: Vec<&str> = letters.lines().take(1000).collect();
    std::fs::write(models.path(alphabet), first_lines.join("\n")).unwrap();
    let error = load_track_models(&models, &Memo::default(), "").err().unwrap().to_string();
    assert!(error.contains("inference.yml") && error.contains("cannot be used"), "{error}");
}

#[test]
fn fetching_names_a_file_that_was_cut_short() {
    let (mut scratch, installed) = (Scratch::new(), installed_models());
    let models = Models { folder: scratch.path("models") };
    scratch.environment.push(("FRAMEAUDIT_MODELS", "models".into()));
    let all = FOR_PICTURES.into_iter().chain(FOR_VOICE).chain(FOR_DOUBTS).chain(FOR_TEXT);
    let all: Vec<&Weights> = all.filter(|weights| installed.path(weights).is_file()).collect();
    let link = |weights: &Weights| std::os::unix::fs::symlink(installed.path(weights), models.path(weights)).unwrap();
    for weights in &all {
        std::fs::create_dir_all(models.path(weights).parent().unwrap()).unwrap();
        link(weights);
    }
    for weights in all {
        let mut start = std::fs::File::open(installed.path(weights)).unwrap().take((weights.bytes / 2).min(1 << 22));
        std::fs::remove_file(models.path(weights)).unwrap();
        std::io::copy(&mut start, &mut std::fs::File::create(models.path(weights)).unwrap()).unwrap();
        scratch.run("models fetch").is_refused_with(&[weights.repository, "cannot be used"]);
        std::fs::remove_file(models.path(weights)).unwrap();
        link(weights);
    }
    assert_eq!(scratch.run("models fetch").code, 0);
}

#[test]
fn without_the_ocr_weights_the_audit_still_runs() {
    let hub = Server::start(axum::Router::new().fallback(|| async { StatusCode::FORBIDDEN }));
    let mut scratch = Scratch::new();
    let mut film = tour("en", 2);
    film.style = Style::Boxed;
    film.takes[1].narration = "A kitten drinks milk from a saucer.".into();
    film.render(&scratch.path("film.mp4"));
    let models = Models { folder: scratch.path("models") };
    scratch
        .environment
        .extend([("HF_ENDPOINT", hub.url.clone()), ("FRAMEAUDIT_MODELS", models.folder.display().to_string())]);
    scratch.run("audit film.mp4").is_refused_with(&["tokenizer.json", "403", "--judge none"]);

    let installed = installed_models().folder;
    for weights in FOR_PICTURES.into_iter().chain(FOR_VOICE) {
        std::fs::create_dir_all(models.path(weights).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(installed.join(weights.name()), models.path(weights)).unwrap();
    }
    scratch.run("models fetch").is_refused_with(&["PP-OCRv6", "403"]);
    let verdict = scratch.audit("film.mp4");
    assert_eq!(defects(&verdict), ["narration_mismatch@scene-2"]);
    assert!(verdict.warnings.iter().any(|warning| warning.contains("read with tesseract")));

    scratch.hide_tesseract();
    let verdict = scratch.audit("film.mp4");
    assert_eq!(defects(&verdict), ["narration_mismatch@scene-2"]);
    assert!(verdict.not_checked.iter().any(|skipped| skipped.rule.name() == "text_under_subtitle"));

    scratch.write("models/PaddlePaddle/PP-OCRv6_small_det_onnx/inference.onnx", "not a model");
    scratch.write("models/PaddlePaddle/PP-OCRv6_small_rec_onnx/inference.onnx", "not a model");
    scratch.run("audit film.mp4").is_refused_with(&["det_onnx/inference.onnx", "cannot be used"]);
}

#[test]
fn a_clean_film_does_not_pass_while_a_model_is_missing_unless_no_judge_was_chosen() {
    let hub = Server::start(axum::Router::new().fallback(|| async { StatusCode::FORBIDDEN }));
    let (mut scratch, installed) = (Scratch::new(), installed_models());
    tour("en", 1).render(&scratch.path("film.mp4"));
    scratch.environment.extend([("HF_ENDPOINT", hub.url.clone()), ("FRAMEAUDIT_MODELS", "models".into())]);
    let models = Models { folder: scratch.path("models") };
    for (present, missing) in [(FOR_TEXT, "whisper-tiny"), (FOR_VOICE, "PP-OCRv6")] {
        for weights in FOR_PICTURES.into_iter().chain(present).filter(|weights| installed.path(weights).is_file()) {
            std::fs::create_dir_all(models.path(weights).parent().unwrap()).unwrap();
            std::os::unix::fs::symlink(installed.path(weights), models.path(weights)).unwrap();
        }
        let verdict = scratch.audit("film.mp4");
        assert_eq!((verdict.status.name(), verdict.exit_code()), ("partial", 3));
        assert!(verdict.missing_models == [missing] && verdict.reason.contains(missing), "{}", verdict.reason);
        std::fs::remove_dir_all(&models.folder).unwrap();
    }
    assert!(scratch.audit("film.mp4 --judge none").passed);
}
