//! `frameaudit calibrate`.

use crate::bench::Bench;
use crate::harness::Scratch;
use frameaudit_engine::hosted::Api;
use frameaudit_tests::provider::Behaviour;
use frameaudit_tests::tour::tour;
use serde_json::{Value, json};

#[test]
fn the_embedded_judge_finds_most_of_what_is_planted_and_accuses_nothing_else() {
    let scratch = Scratch::new();
    tour("en", 2).render(&scratch.path("film.mp4"));
    let ran = scratch.run("calibrate film.mp4 --json");
    let figures: Value = serde_json::from_str(&ran.stdout).unwrap();
    let sum = |field: &str| {
        figures["rules"].as_array().unwrap().iter().map(|rule| rule[field].as_u64().unwrap()).sum::<u64>()
    };
    assert!(
        ran.code == 0 && sum("planted") >= 12 && sum("found") * 4 >= sum("planted") * 3 && sum("accused") == 0,
        "{figures}"
    );
}

#[test]
fn a_prompt_that_accuses_every_frame_is_flagged_and_the_cap_holds() {
    let bench = Bench::new(|call| {
        Behaviour::Answer(if call.is_first_look() { json!({"subtitle_cut_off": true}) } else { json!({}) })
    });
    let calibrate = |options: &str| {
        bench.scratch.run(&format!("calibrate film.mp4 film.mp4 --fresh {} {options}", bench.options(Api::Anthropic)))
    };
    let capped = calibrate("--max-cost 0.001");
    assert!(
        capped.code == 3
            && capped.stdout.contains("cost cap")
            && (1e-9..=0.001).contains(&bench.provider.bill().dollars())
    );
    let ran = calibrate("");
    assert!(ran.code == 1 && ran.stdout.contains("accused of subtitle_cut_off"), "{}", ran.stdout);
    calibrate("--model unpriced").is_refused_with(&["unpriced", "price"]);
}
