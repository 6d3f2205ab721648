//! The script readers: what people save reads the same, and nothing makes them panic.

use frameaudit_core::document::Document;
use frameaudit_core::script::{self, Cue, Script};
use frameaudit_core::time::Time;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const SRT: &str = "1\n00:00:01,000 --> 00:00:02,500\nL'été à Noël\ndéjà\n\n2\n00:00:03,000 --> 00:00:04,000\n2024\n";

fn cues(bytes: impl AsRef<[u8]>) -> Vec<(i64, i64, String)> {
    script::read(bytes.as_ref())
        .unwrap()
        .script
        .cues()
        .into_iter()
        .map(|cue| (cue.start.millis(), cue.end.millis(), cue.text))
        .collect()
}

fn words(text: &str) -> Vec<(String, i64, i64)> {
    let cue = script::read(text.as_bytes()).unwrap().script.cues().remove(0);
    cue.words.into_iter().map(|word| (word.text, word.start.millis(), word.end.millis())).collect()
}

#[test]
fn srt_reads_the_same_however_it_was_saved() {
    let utf16 = |mark: &str, order: fn(u16) -> [u8; 2]| {
        format!("{mark}{SRT}").encode_utf16().flat_map(order).collect::<Vec<u8>>()
    };
    let texts = [
        SRT.to_owned(),
        format!("\u{feff}\n\n{SRT}\n\n"),
        SRT.replace('\n', "\r\n"),
        SRT.replace('\n', "\r"),
        SRT.replace("\n\n", "\n\n\n"),
        SRT.replace("\n\n", "\n"),
        SRT.replace("\n\n2\n", "\n\n").replacen("1\n", "", 1),
        SRT.replace(',', "."),
        SRT.replace("00:00:", "00:"),
        SRT.replace("03,000", "02,1000"),
        SRT.replace(" --> ", "-->").replace('\n', " \n"),
        SRT.replace("L'été", "{\\an8}<i>L&#39;<font color=\"red\">&eacute;té</font></i>"),
        format!("{SRT}\n3\n00:00:05,000 --> 00:00:06,000\n\n"),
        SRT.split("\n\n").collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>().join("\n\n"),
    ];
    let encoded = [
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("\u{feff}", u16::to_be_bytes),
        utf16("", u16::to_le_bytes),
        SRT.chars().map(|c| c as u8).collect(),
    ];
    for saved in texts.map(String::into_bytes).into_iter().chain(encoded) {
        assert_eq!(
            cues(&saved),
            [(1000, 2500, "L'été à Noël\ndéjà".into()), (3000, 4000, "2024".into())],
            "{}",
            saved.escape_ascii()
        );
    }
}

#[test]
fn a_damaged_cue_is_skipped_with_its_line() {
    for (damaged, line) in [
        (SRT.replace("00:00:03,000", "00:00:0x,000"), "line 7"),
        (SRT.replace("00:00:03,000 --> 00:00:04,000\n", ""), "line 6"),
    ] {
        let read = script::read(damaged.as_bytes()).unwrap();
        assert_eq!(read.script.cues().len(), 1);
        assert!(read.warnings[0].starts_with(line), "{:?}", read.warnings);
    }
}

#[test]
fn arrows_and_comparisons_in_a_subtitle_are_text() {
    assert_eq!(cues("00:00:01,000 --> 00:00:02,000\nif x < 3 --> <stop>\n")[0].2, "if x < 3 --> <stop>");
}

#[test]
fn webvtt_stamps_time_each_word() {
    let vtt = "WEBVTT\n\nNOTE ignored\n\nintro\n00:00.500 --> 00:02.000 align:start\n<v Ann>one<00:00:00.960><c> two</c><00:01.500><c> three</c>\n";
    assert_eq!(words(vtt), [("one".into(), 500, 960), ("two".into(), 960, 1500), ("three".into(), 1500, 2000)]);
}

#[test]
fn ass_follows_its_format_line_and_joins_syllables() {
    let ass = "[Script Info]\n[Events]\nFormat: End, Start, Text\nComment: 0:00:09.00,0:00:08.00,no\n\
               Dialogue: 0:00:03.00,0:00:01.00,{\\k20}{\\kf30}Hel{\\k30}lo, {\\K40\\c&HFF&}you{\\p1}m 0 0 l 9 9{\\p0}\n";
    assert_eq!(cues(ass), [(1000, 3000, "Hello, you".into())]);
    assert_eq!(words(ass), [("Hello,".into(), 1200, 1800), ("you".into(), 1800, 2200)]);
}

fn warnings(bytes: impl AsRef<[u8]>) -> String {
    script::read(bytes.as_ref()).unwrap().warnings.join("\n")
}

fn refusal(text: &str) -> String {
    script::read(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn an_encoding_that_is_not_unicode_is_named() {
    let srt = "00:00:01,000 --> 00:00:02,000\nforêt\n";
    assert!(warnings(srt.chars().map(|letter| letter as u8).collect::<Vec<u8>>()).contains("read as windows-125"));
    assert_eq!(warnings(srt) + &warnings(srt.replace('ê', "e")), "");
    assert_eq!(warnings(srt.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<u8>>()), "");
}

#[test]
fn webvtt_reads_the_same_with_a_gap_after_its_times_or_with_two_decimals() {
    let vtt = format!("WEBVTT\n\n{}", SRT.replace(',', "."));
    for saved in [vtt.replace("00\n", "00\n\n"), vtt.replace("0 -->", " -->").replace("00\n", "0\n")] {
        assert_eq!((cues(&saved), warnings(&saved)), (cues(SRT), String::new()), "{saved}");
    }
}

#[test]
fn a_file_whose_cues_all_fail_is_refused_at_the_first() {
    assert!(refusal("WEBVTT\n\n1\n00:01 --> 00:02\nHello\n").starts_with("line 4"));
    assert!(refusal("WEBVTT\n\n00:01.000 --> 00:02.000\n\n").starts_with("line 3"));
    assert!(refusal(&format!("00:00:01,000 --> 00:00:02,000\n{}", "long ".repeat(300))).contains("too long"));
}

#[test]
fn a_word_lists_unit_is_told_by_its_pace() {
    let list = |unit: f64| {
        let word = |at: i32| {
            format!(
                r#"{{"text": "word", "start": {}, "end": {}}}"#,
                f64::from(at) * unit,
                (f64::from(at) + 0.25) * unit
            )
        };
        format!(r#"{{"words": [{}]}}"#, (0..6).map(word).collect::<Vec<_>>().join(","))
    };
    assert_eq!(cues(list(1000.0)), cues(list(1.0)));
    assert!(warnings(list(1000.0)).contains("milliseconds") && warnings(list(1.0)).is_empty());
    assert!(refusal(&list(100.0)).contains("neither seconds nor milliseconds"));
}

#[test]
fn a_misspelt_key_is_named_once() {
    let scene = |start: u8| format!(r#"{{"start": {start}, "end": 9, "naration": "Hello"}}"#);
    let script = format!(r#"{{"$schema": "script.json", "version": 1, "scenes": [{}, {}]}}"#, scene(0), scene(1));
    assert_eq!(warnings(script), "`scenes.0.naration` is not a key of a script; ignored");
}

fn any_cues() -> impl Strategy<Value = Vec<Cue>> {
    prop::collection::vec((1i64..90_000, 1i64..900, "[a-zéß0-9]{1,8}( [a-z?!,]{1,8}){0,4}"), 1..12).prop_map(|steps| {
        let mut clock = 0;
        let mut after = |centiseconds: i64| {
            clock += centiseconds * 10;
            Time::from_millis(clock)
        };
        steps
            .into_iter()
            .map(|(gap, length, text)| Cue { start: after(gap), end: after(length), text, words: Vec::new() })
            .collect()
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_format_gives_back_its_cues(written in any_cues()) {
        let clock = |t: Time| format!("{:02}:{:02}:{:02}.{:02}", t.millis() / 3_600_000, t.millis() / 60_000 % 60, t.millis() / 1000 % 60, t.millis() % 1000 / 10);
        let each = |block: &dyn Fn(String, String, &str) -> String| written.iter().map(|cue| block(clock(cue.start), clock(cue.end), &cue.text)).collect::<String>();
        let blocks = each(&|start, end, text| format!("7\n{start}0 --> {end}0\n{text}\n\n"));
        let ass = each(&|start, end, text| format!("Dialogue: 0,{start},{end},Default,,0,0,0,,{text}\n"));
        let json = String::from_utf8(Script::of_cues(written.clone()).to_json()).unwrap();
        for file in [blocks.replace('.', ","), format!("WEBVTT\n\n{blocks}"), format!("[Events]\n{ass}"), json] {
            prop_assert_eq!(&script::read(file.as_bytes()).unwrap().script.cues(), &written, "{}", file);
        }
    }

    #[test]
    fn whatever_is_read_is_in_order_and_on_screen(
        opening in "(|WEBVTT\n\n|\\[Events\\]\n)",
        body in "(\n|\n\n| --> |00:00:0[0-9][,.]000|[0-9]{1,22}|Dialogue: 0,0:00:01.00,0:00:0[0-3].00,,,,,,,|[:,.<>{}é&\\\\ -]|\\{\\\\k9+\\}|<00:01.000>|\\PC){0,40}",
    ) {
        if let Ok(read) = script::read((opening + &body).as_bytes()) {
            prop_assert!(read.script.subtitles.is_sorted_by_key(|cue| cue.start));
            prop_assert!(read.script.subtitles.iter().all(|cue| cue.start < cue.end && !cue.text.trim().is_empty()));
        }
    }
}
