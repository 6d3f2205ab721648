//! Faulty films and their clean twins, under the embedded judge.

use crate::harness::{NONE, Scratch, defects};
use frameaudit_tests::films::{Source, Style, Take};
use frameaudit_tests::tour::tour;

#[test]
fn near_misses_are_not_accused() {
    let scratch = Scratch::new();
    let mut film = tour("de", 4);
    film.takes[0].label = Some(("Quelle: Stadtarchiv".into(), -9.0));
    film.takes[1].narration = "Aber warum eigentlich nicht?".into();
    film.takes[2] = Take::new(Source::Slide(r"Tipp 1\NFrüh buchen".into()), "Ein Elefant frisst den ganzen Tag.");
    film.takes.push(Take::new(Source::Slide(r"Tipp 2\NFrüh packen".into()), "Das spart viel Ärger."));
    film.render(&scratch.path("film.mp4"));
    let verdict = scratch.audit("film.mp4");
    assert_eq!(defects(&verdict), NONE);
    assert_eq!((verdict.score, verdict.passed), (Some(100), true));
    assert_eq!(verdict.provenance.weights.len(), 4);
}

#[test]
fn three_defects_are_found_and_the_repeat_heads_the_list() {
    let scratch = Scratch::new();
    let mut film = tour("es", 4);
    film.takes[0].label = Some(("Oferta válida hasta mayo".into(), 0.3));
    film.takes[2].narration = "El gato duerme sobre el sofá del salón.".into();
    film.takes[3] = Take { filters: "hflip".into(), ..film.takes[1].clone() };
    film.render(&scratch.path("film.mp4"));
    let verdict = scratch.audit("film.mp4");
    assert_eq!(
        defects(&verdict),
        ["repeated_shot@scene-4", "text_under_subtitle@scene-1", "narration_mismatch@scene-3"]
    );
    assert_eq!(verdict.score, Some(verdict.frames_mean().unwrap().round() as u32 - 15));
    assert!(verdict.findings[1].area.unwrap().contains(480, 480));
}

#[test]
fn a_collision_is_found_under_a_box_in_the_middle_of_a_vertical_film() {
    let scratch = Scratch::new();
    let mut film = tour("fr", 2);
    (film.size, film.style, film.foot, film.words_per_cue) = ((540, 960), Style::Boxed, 0.55, 3);
    film.takes[1].label = Some(("Patrimoine mondial".into(), 0.15));
    let srt = film.render(&scratch.path("film.mp4")).srt();
    assert_eq!(
        defects(&scratch.audit(&format!("film.mp4 --script {}", srt.display()))),
        ["text_under_subtitle@scene-2"]
    );
}

#[test]
fn a_photo_that_comes_back_closer_over_a_blurred_backdrop_is_a_repeat() {
    let scratch = Scratch::new();
    let over_backdrop = |framing: &str, at: usize| {
        format!(
            "{framing},split[a{at}][b{at}];[a{at}]scale=-2:960,crop=540:960,boxblur=22[back{at}];\
             [b{at}]scale=540:-2[front{at}];[back{at}][front{at}]overlay=0:(H-h)/2"
        )
    };
    let mut film = tour("en", 4);
    (film.size, film.foot) = ((540, 960), 0.58);
    film.takes[3].source = film.takes[1].source.clone();
    for (at, take) in film.takes.iter_mut().enumerate() {
        take.filters = over_backdrop(if at == 3 { "crop=iw*0.8:iw*0.56" } else { "crop=iw:iw*0.7" }, at);
    }
    film.render(&scratch.path("film.mp4"));
    assert_eq!(defects(&scratch.audit("film.mp4 --judge none")), ["repeated_shot@scene-4"]);
}

#[test]
fn repeats_are_found_with_no_model_and_no_script() {
    for (filters, how) in [("null", "scene 1."), ("crop=iw*0.7:ih*0.7:iw*0.2:0", "reframed."), ("hflip", "mirrored.")] {
        let scratch = Scratch::new();
        let mut film = tour("en", 4);
        film.takes.swap(0, 1);
        film.takes[2] =
            Take { filters: filters.into(), ..Take::new(film.takes[0].source.clone(), "It is worth a second look.") };
        // One shot that runs on over two scenes.
        film.takes.push(Take::new(film.takes[3].source.clone(), "He hardly ever stayed there."));
        film.render(&scratch.path("film.mp4"));
        for script in ["", "--no-script"] {
            let verdict = scratch.audit(&format!("film.mp4 --judge none {script}"));
            assert_eq!(defects(&verdict), ["repeated_shot@scene-3"], "{filters} {script}");
            assert!(verdict.findings[0].message.ends_with(how), "{}", verdict.findings[0].message);
            assert_eq!((verdict.score, verdict.repeat_penalty), (Some(85), 15));
        }
    }
}
