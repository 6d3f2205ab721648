//! Scripts as pipelines write them.

use frameaudit_core::script::{self, Script};
use serde_json::json;

fn read(text: impl ToString) -> Script {
    script::read(text.to_string().as_bytes()).unwrap().script
}

fn words(script: &Script) -> Vec<(String, i64, i64)> {
    script
        .cues()
        .into_iter()
        .flat_map(|cue| cue.words)
        .map(|word| (word.text, word.start.millis(), word.end.millis()))
        .collect()
}

fn expected() -> Vec<(String, i64, i64)> {
    vec![("We".into(), 0, 200), ("sold".into(), 200, 600), ("12".into(), 600, 1000)]
}

#[test]
fn every_kind_of_transcript_gives_the_same_words() {
    let list = |name: &str, space: &str| {
        json!(expected().iter().map(|(text, start, end)| json!({name: format!("{space}{text}"), "start": *start as f64 / 1e3, "end": *end as f64 / 1e3})).collect::<Vec<_>>())
    };
    let token = |text: &str, from: i64, to: i64| json!({"text": text, "offsets": {"from": from, "to": to}});
    let caption = |text: &str, from: i64, to: i64| json!({"text": text, "startMs": from, "endMs": to});
    let untimed_number = json!([list("word", "")[0], list("word", "")[1], {"word": "12"}]);
    let tokens = [
        token("[_BEG_]", 0, 0),
        token(" We", 0, 200),
        token(" so", 200, 400),
        token("ld", 400, 600),
        token(" 12", 600, 1000),
    ];
    for shape in [
        json!({"segments": [{"start": 0, "end": 1, "text": " We sold 12", "tokens": [1, 2], "words": list("word", " ")}]}),
        json!({"segments": [{"start": 0, "end": 1, "text": "We sold 12", "words": untimed_number}]}),
        json!({"segments": [{"start": 0, "end": 1, "text": "We sold 12", "words": list("text", "")}]}),
        json!({"text": "We sold 12", "words": list("word", "")}),
        json!({"transcription": [{"text": " We sold 12", "offsets": {"from": 0, "to": 1000}, "tokens": tokens}]}),
        json!([caption("We", 0, 200), caption(" so", 200, 400), caption("ld", 400, 600), caption(" 12", 600, 1000)]),
        list("text", ""),
        json!({"alignment": {
            "characters": ["W", "e", " ", "s", "o", "l", "d", " ", "1", "2"],
            "character_start_times_seconds": [0.0, 0.1, 0.2, 0.2, 0.3, 0.4, 0.5, 0.6, 0.6, 0.8],
            "character_end_times_seconds": [0.1, 0.2, 0.2, 0.3, 0.4, 0.5, 0.6, 0.6, 0.8, 1.0],
        }}),
    ] {
        let script = read(&shape);
        assert_eq!(
            (words(&script), script.cues()[0].text.as_str(), script.transcript),
            (expected(), "We sold 12", true),
            "{shape}"
        );
    }
    let phrases =
        read(json!([{"text": "We sold 12", "start": 0, "end": 1}, {"text": "of them", "start": 1, "end": 2}]));
    assert_eq!((phrases.cues().len(), words(&phrases).len()), (2, 0));
    assert!(script::read(br#"{"name": "not a script"}"#).is_err());
}

#[test]
fn karaoke_with_a_cue_for_each_word_is_one_cue() {
    let times = [("00.00", "00.20"), ("00.20", "00.60"), ("00.60", "01.00")];
    let lines = |open: &str, close: &str| {
        [format!("{open}We{close} sold 12"), format!("We {open}sold{close} 12"), format!("We sold {open}12{close}")]
    };
    let srt = times
        .iter()
        .zip(lines("<u>", "</u>"))
        .map(|((from, to), line)| format!("00:00:{from}0 --> 00:00:{to}0\n{line}\n\n"));
    let ass = times
        .iter()
        .zip(lines(r"{\c&HFF&}", r"{\r}"))
        .map(|((from, to), line)| format!("Dialogue: 0,0:00:{from},0:00:{to},,,,,,,{{\\an2}}{line}\n"));
    for file in [srt.collect::<String>(), ass.collect()] {
        assert_eq!((read(&file).cues().len(), words(&read(&file))), (1, expected()), "{file}");
    }
}

#[test]
fn rolling_captions_say_each_line_once() {
    let vtt = "WEBVTT\n\n00:00.000 --> 00:01.000\n \nWe<00:00.200><c> sold</c><00:00.600><c> 12</c>\n\n00:01.000 --> 00:01.010\nWe sold 12\n \n\n\
               00:01.010 --> 00:02.000\nWe sold 12\nof<00:01.500><c> them</c>\n\n00:02.000 --> 00:02.010\nof them\n";
    let script = read(vtt);
    assert_eq!(script.cues().iter().map(|cue| cue.text.as_str()).collect::<Vec<_>>(), ["We sold 12", "of them"]);
    assert_eq!(words(&script), [expected(), vec![("of".into(), 1010, 1500), ("them".into(), 1500, 2000)]].concat());
}

#[test]
fn times_that_restart_are_a_warning_with_its_line() {
    let part = "00:00:00,500 --> 00:00:02,000\nOne\n\n00:00:02,000 --> 00:00:04,000\nTwo\n\n";
    let read = script::read(format!("{part}{}", part.replace("One", "Three")).as_bytes()).unwrap();
    assert!(read.script.cues().len() == 2 && read.warnings[0].starts_with("line 7: the times start again"));
}
