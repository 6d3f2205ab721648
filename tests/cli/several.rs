//! `audit` of several films, with no config.

use crate::harness::Scratch;

#[test]
fn a_folder_and_named_files_give_the_table_and_the_index_and_a_bad_film_stops_no_other() {
    let scratch = Scratch::new();
    for bad in ["renders/broken.mp4", "renders/.hidden.mp4", "renders/fr/notes.md"] {
        scratch.write(bad, "no film");
    }
    for film in ["renders/home.mp4", "renders/fr/home.mp4", "home.mp4"] {
        scratch.ffmpeg(&format!("-f lavfi -i testsrc2=s=320x180:d=2 {film}"));
    }
    let ran = scratch.run("audit renders home.mp4 renders/home.mp4 --judge none --json");
    let set: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    let films = set["films"].as_array().unwrap().iter();
    let scores: Vec<_> =
        films.map(|film| (film["name"].as_str().unwrap(), film["verdict"]["score"].as_u64())).collect();
    assert_eq!(scores, [("broken", None), ("fr-home", Some(100)), ("home", Some(100)), ("home-2", Some(100))]);
    assert!(ran.code == 2 && scratch.text("audits/index.html").contains("fr-home/report.html"));

    let ran = scratch.run("audit renders/fr --judge none --out one");
    assert!(
        ran.code == 0 && ran.stdout.contains("Index: one/index.html") && ran.stdout.contains("Defects"),
        "{}",
        ran.stdout
    );
    scratch.run("audit renders --script home.srt").is_refused_with(&["--script is for one film"]);
    scratch.run("audit one --judge none").is_refused_with(&["one: it holds no film"]);
}
