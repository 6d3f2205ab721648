//! Scripts in JSON: frameaudit's own format, or a transcript.

use super::{ReadScript, Script, ScriptError, pipelines, tidy, units};
use crate::document::{Document, DocumentError};
use crate::words::shortened;
use serde_json::Value;
use std::collections::BTreeMap;

pub(super) fn read(text: &str) -> Result<ReadScript, ScriptError> {
    let invalid = |cause| DocumentError::Invalid { kind: Script::KIND, cause };
    let mut json: Value = serde_json::from_str(text).map_err(invalid)?;
    if ["scenes", "subtitles", "narration"].iter().any(|field| json.get(field).is_some()) {
        return read_own(text, &json);
    }
    let unit_warning = units::convert_to_seconds(&mut json)?;
    match pipelines::read(&json) {
        Some((cues, damage)) if cues.is_empty() && !damage.is_empty() => {
            Err(ScriptError::Broken("no entry of this transcript has both text and times".into()))
        }
        Some((cues, damage)) => {
            let language = json["language"].as_str().or(json["result"]["language"].as_str()).map(str::to_owned);
            let warnings = unit_warning.into_iter().chain(damage).collect();
            tidy::tidy(Script { language, transcript: true, ..Script::of_cues(cues) }, warnings)
        }
        None if json.get("version").is_some() => read_own(text, &json),
        None => Err(ScriptError::Unrecognised),
    }
}

fn read_own(text: &str, json: &Value) -> Result<ReadScript, ScriptError> {
    match Script::from_json(text.as_bytes()) {
        Ok(script) => tidy::tidy(script, unknown_keys(json)),
        Err(error) if has_timed_entries(json) => Err(ScriptError::Json(error)),
        Err(error) => Err(ScriptError::OtherJson(error)),
    }
}

/// A storyboard has scenes too, but no times for them.
fn has_timed_entries(json: &Value) -> bool {
    let mut entries = ["scenes", "subtitles"].into_iter().filter_map(|field| json[field].as_array()).flatten();
    entries.any(|entry| entry.get("start").or(entry.get("end")).is_some())
}

/// One warning for each name, with the first place that has it.
fn unknown_keys(json: &Value) -> Vec<String> {
    let mut places = BTreeMap::new();
    let note = |path: serde_ignored::Path| {
        if let serde_ignored::Path::Map { key, .. } = &path {
            places.entry(key.clone()).or_insert_with(|| path.to_string().replace(".?", ""));
        }
    };
    // The script has been read already, so this cannot fail.
    let _: Result<Script, _> = serde_ignored::deserialize(json, note);
    places.remove("$schema");
    places.values().map(|place| format!("`{}` is not a key of a script; ignored", shortened(place, 80))).collect()
}
