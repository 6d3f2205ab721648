//! Plain text as a script.

use frameaudit_core::script::{self, ScriptError, read_or_take_as_narration};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn narration(text: &str) -> String {
    read_or_take_as_narration(text.as_bytes()).expect(text).script.narration
}

#[test]
fn tags_directions_and_arrows_are_dropped() {
    for (text, spoken) in [
        ("[excited] We open. [pause]\nCome in -> sit down.", "We open. Come in sit down."),
        (
            "<?xml version='1.0'?>\n<speak><s>Salt &amp; <emphasis>oil</emphasis>.</s><break/>Go.</speak>",
            "Salt & oil. Go.",
        ),
        ("<laugh> See [our shop](https://example.com).", "See our shop."),
        ("{{name}}, we open 9:00 -> 17:00.", "{{name}}, we open 9:00 17:00."),
        ("If x < 3 and y > 4, [stop here.", "If x < 3 and y > 4, stop here."),
    ] {
        assert_eq!(narration(text), spoken);
    }
    assert!(matches!(read_or_take_as_narration(b"<speak>[music]</speak>"), Err(ScriptError::Empty)));
}

#[test]
fn a_script_in_another_format_is_never_taken_for_narration() {
    let srt = read_or_take_as_narration(b"1\n00:00:01,000 --> 00:00:02,000\n[Anna] Hello\n").unwrap();
    assert_eq!(srt.script.subtitles[0].text, "[Anna] Hello");
    for broken in [r#"[{"word": "Hello""#, r#"{"title": "Hello"}"#, "1\n00:00:xx,000 --> 00:00:02,000\nHello"] {
        assert!(read_or_take_as_narration(broken.as_bytes()).is_err(), "{broken}");
    }
}

#[test]
fn narration_in_json_loses_its_ssml() {
    let json = r#"{"version": 1, "narration": "[calm] All <break/> of it.",
        "scenes": [{"start": 0, "end": 1, "narration": "<speak>Use a <div>.<break time='1s'/></speak>"}]}"#;
    let script = script::read(json.as_bytes()).unwrap().script;
    assert_eq!([&script.narration, &script.scenes[0].narration], ["All of it.", "Use a <div>."]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn words_are_kept_whatever_tags_stand_between_them(
        parts in prop::collection::vec(("[a-zé面]{1,8}", prop::sample::select(&["[sigh]", "<break time=\"1s\"/>", "</p>", "->", "\n"][..])), 1..9),
    ) {
        let text: String = parts.iter().map(|(word, tag)| format!("{tag} {word} ")).collect();
        let words: Vec<&str> = parts.iter().map(|(word, _)| word.as_str()).collect();
        prop_assert_eq!(narration(&text), words.join(" "));
    }

    #[test]
    fn any_jumble_of_brackets_leaves_none_open(text in "[]\\[<>()/&;é a-]{0,30}") {
        let read = read_or_take_as_narration(format!("Say {text}").as_bytes()).unwrap();
        prop_assert!(read.script.narration.starts_with("Say") && !read.script.narration.contains('['));
    }
}
