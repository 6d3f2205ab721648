//! The modules of core form layers, so that no import can close a circle.

use std::path::Path;

/// Each may use only those before it.
const LAYERS: [&str; 24] = [
    "statistics",
    "time",
    "share",
    "words",
    "document",
    "limits",
    "file_names",
    "language",
    "rule",
    "spec",
    "house_rules",
    "policy",
    "cost",
    "picture",
    "script",
    "film",
    "text",
    "voice",
    "align",
    "record",
    "differences",
    "judging",
    "rules",
    "verdict",
];

fn sources(path: &Path) -> Vec<String> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![std::fs::read_to_string(path.with_extension("rs")).unwrap()],
    }
}

fn code_of(module: &str) -> String {
    let all = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module)).concat();
    all.lines().filter(|line| !line.trim_start().starts_with("//")).collect()
}

#[test]
fn no_module_uses_a_later_one() {
    assert_eq!(include_str!("../src/lib.rs").matches("pub mod ").count(), LAYERS.len());
    for (at, module) in LAYERS.iter().enumerate() {
        let code = code_of(module);
        for later in &LAYERS[at + 1..] {
            assert!(!code.contains(&format!("crate::{later}::")), "{module} uses {later}");
        }
    }
}

#[test]
fn no_rule_calls_another_or_sees_pixels() {
    for rule in frameaudit_core::rule::Rule::ALL {
        let code = code_of(&format!("rules/{}", rule.name()));
        let calls = |other: frameaudit_core::rule::Rule| code.contains(&format!("{}::", other.name()));
        assert!(!frameaudit_core::rule::Rule::ALL.into_iter().any(calls), "{rule:?}");
        assert!(!code.contains("Yuv") && !code.contains("Grey"), "{rule:?}");
    }
}
