//! `frameaudit run` and its config.

use crate::harness::Scratch;
use frameaudit_tests::server::Server;
use serde_json::Value;

const FILM: &str = "[[film]]\nname = \"a\"\npath = \"film.mp4\"\n";

fn with_film() -> Scratch {
    let scratch = Scratch::new();
    scratch.ffmpeg("-f lavfi -i testsrc=d=2 film.mp4");
    scratch
}

#[test]
fn a_render_that_fails_overruns_or_writes_nothing_stops_no_other() {
    let scratch = with_film();
    let film = |name: &str, path: &str, command: &str| {
        format!(
            "[[film]]\nname = \"{name}\"\npath = \"{path}\"\ntimeout = 2\nrender = [\"sh\", \"-c\", \"{command}\"]\n"
        )
    };
    let films = [
        film("good <b>", "new.mp4", "cp ../film.mp4 new.mp4"),
        film("fails", "x.mp4", "echo no such font >&2; exit 3"),
        film("overruns", "y.mp4", "(sleep 3; touch late) & wait"),
        film("stale", "../film.mp4", "sleep 1.5"),
    ];
    scratch.write("site/frameaudit.toml", format!("judge = \"none\"\n{}", films.concat()));
    let ran = scratch.run("run site/frameaudit.toml --junit audit.xml --markdown audit.md");
    assert!(
        ran.code == 2 && ran.stdout.ends_with("\nA score is a lead. Open the frames before you believe it.\n"),
        "{}",
        ran.stdout
    );
    for words in ["PASSED, PARTLY VERIFIED, score 100", "no such font", "timeout of 2 s", "did not change"] {
        assert!(ran.stdout.contains(words), "{words}: {}", ran.stdout);
    }
    assert!(!scratch.path("site/late").exists(), "an overrun render's children are ended too");
    let text = |file: &str| String::from_utf8(scratch.read(file)).unwrap();
    let index = text("site/audits/index.html");
    assert!(index.find("no such font") < index.find("good%20%3Cb%3E/report.html") && !index.contains("good <b>"));
    assert!(
        text("audit.xml").contains("tests=\"4\" failures=\"0\" errors=\"3\"") && !text("audit.xml").contains("<b>")
    );
    assert!(text("audit.md").contains("| good `<b>` | passed, partly verified | 100 | Nothing that was checked fails"));
}

#[test]
fn a_request_starts_a_render_whose_film_appears_later() {
    let mut scratch = with_film();
    let (from, to) = (scratch.path("film.mp4"), scratch.path("new.mp4"));
    let server =
        Server::start(axum::Router::new().fallback(async move |headers: axum::http::HeaderMap, body: String| {
            if !body.contains("\"fr\"") {
                return (axum::http::StatusCode::FORBIDDEN, format!("bad {:?}", headers["authorization"]));
            }
            std::thread::spawn(move || std::fs::copy(from, to));
            (axum::http::StatusCode::ACCEPTED, String::new())
        }));
    let film = |language: &str| {
        let request = format!(
            "url = \"{}\", json = {{ language = \"{language}\" }}, headers_from_env = {{ Authorization = \"TOKEN\" }}",
            server.url
        );
        format!("[[film]]\nname = \"{language}\"\npath = \"new.mp4\"\nrequest = {{ {request} }}\n")
    };
    scratch.write("frameaudit.toml", format!("judge = \"none\"\n{}{}", film("fr"), film("de")));
    scratch.environment.push(("TOKEN", "Bearer s3cret-token".into()));
    let ran = scratch.run("run --json");
    let films = serde_json::from_str::<Value>(&ran.stdout).unwrap()["films"].clone();
    assert!(films[0]["verdict"]["passed"] == true && films[1]["error"].as_str().unwrap().contains("403"), "{films}");
    assert!(!(ran.stdout + &ran.stderr).contains("s3cret"));
}

#[test]
fn a_mistake_in_the_config_is_named_with_its_line() {
    let scratch = with_film();
    for (config, words) in [
        ("\nfail_udner = 70", &["line 2", "did you mean `fail_under`"][..]),
        ("[rules.blank_pictures]\npoints = 1", &["did you mean `blank_picture`"]),
        ("[renderer]\nsubtitles = \"burnt-in\"", &["line 2", "did you mean `burnt_in`"]),
        ("fail_under = 101", &["0 to 100"]),
        ("[renderer]\nsafe_zone = \"youtube\"", &["line 2", "\"tiktok\""]),
        ("[renderer]\nsafe_zone = { bottom = 60 }", &["under 50"]),
        ("[[film]]\npath = \"x.mp4\"", &["needs a `name`"]),
        ("version = 2\nnovelty = 1", &["upgrade"]),
        ("[[film]]\nname = \"../a\"\npath = \"x\"", &["../a"]),
    ] {
        scratch.write("frameaudit.toml", format!("{config}\n{FILM}"));
        scratch.run("run").is_refused_with(&[words, &["frameaudit.toml"]].concat());
    }
}

#[test]
fn a_config_reads_the_same_however_it_was_saved() {
    let scratch = with_film();
    let config = format!("judge = \"none\" # déjà\nfail_under = 55\n{FILM}");
    let utf16: Vec<u8> = format!("\u{feff}{config}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{config}"),
        config.replace('\n', "\r\n"),
        config.replace('\n', " \r"),
        config.replace(" = ", "\t="),
    ];
    for saved in texts.map(String::into_bytes).into_iter().chain([utf16, config.chars().map(|c| c as u8).collect()]) {
        scratch.write("frameaudit.toml", saved);
        assert_eq!(scratch.audit("film.mp4").fail_under, 55);
    }
}

#[test]
fn the_example_site_runs_as_it_is() {
    let scratch = Scratch::new();
    for folder in ["docs/example-site", "tests/photos"] {
        for file in std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
            .flatten()
            .filter(|file| file.path().is_file())
        {
            std::fs::create_dir_all(scratch.path(folder)).unwrap();
            std::fs::copy(file.path(), scratch.path(folder).join(file.file_name())).unwrap();
        }
    }
    let ran = scratch.run("run docs/example-site/frameaudit.toml");
    assert_eq!((ran.code, ran.stdout.matches(", score 100\n").count()), (0, 5), "{}", ran.stdout);
}

fn results(scratch: &Scratch, options: &str) -> Vec<String> {
    let ran = scratch.run(&format!("run --json {options}"));
    let films: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    let result = |film: &Value| match film["error"].as_str() {
        Some(error) => format!("{}: {error}", film["name"].as_str().unwrap()),
        None => format!("{}: {}", film["name"].as_str().unwrap(), film["verdict"]["fail_under"]),
    };
    films["films"].as_array().unwrap().iter().map(result).collect()
}

#[test]
fn a_glob_gives_many_films_and_each_entry_has_its_own_settings() {
    let scratch = with_film();
    for path in ["out/de/home.mp4", "out/fr/home.mp4", "out/fr/special.mp4", "out/fr/notes.txt"] {
        scratch.write(path, scratch.read("film.mp4"));
    }
    let config = "judge = 'none'\nfail_under = 50\n\
                  [[film]]\npath = 'out/**/*'\nfail_under = 60\nlanguage = 'fr'\n\
                  [[film]]\nname = 'special'\npath = 'out/fr/special.mp4'\n\
                  [[film]]\npath = 'new/*.mp4'\nrender = ['sh', '-c', 'mkdir -p new && cp film.mp4 new/made.mp4']\n\
                  [[film]]\npath = 'nowhere/*.mp4'\n";
    scratch.write("frameaudit.toml", config);
    let expected =
        ["de-home: 60", "fr-home: 60", "special: 50", "made: 50", "nowhere/*.mp4: no film matches nowhere/*.mp4"];
    assert_eq!(results(&scratch, ""), expected);
    assert!(scratch.text("audits/de-home/report.html").contains("Tous les films"));
    assert_eq!([scratch.audit("out/fr/home.mp4").fail_under, scratch.audit("film.mp4").fail_under], [60, 50]);

    scratch.write("new/stale.mp4", scratch.read("film.mp4"));
    assert!(results(&scratch, "")[4].contains("did not change new/stale.mp4"));
    assert_eq!(results(&scratch, "--only fr-home"), ["fr-home: 60"]);
    let index = scratch.text("audits/index.html");
    for kept in ["de-home/report.html", "special/report.html", "fr-home/report.html", "did not change"] {
        assert!(index.contains(kept), "--only has dropped {kept}");
    }
}
