//! Transcripts do not say in which unit `start` and `end` are. The pace of their words does.

use super::ScriptError;
use crate::words::words;
use serde_json::Value;
use std::ops::RangeInclusive;

/// Seconds that a usual word takes. Speech has about 0.3, and a word alone on screen may stand for several.
const POSSIBLE_PACE: RangeInclusive<f64> = 0.06..=10.0;
/// A shorter list may be a few titles that stand for long.
const LEAST_ENTRIES_OF_SPEECH: usize = 5;

/// Converts a transcript that is in milliseconds, and gives a warning that says so.
pub(super) fn convert_to_seconds(json: &mut Value) -> Result<Option<String>, ScriptError> {
    let mut paces = Vec::new();
    for_each_object(json, &mut |entry| paces.extend(pace_of(entry)));
    paces.sort_by(f64::total_cmp);
    let Some(&pace) = paces.get(paces.len() / 2).filter(|&pace| pace > POSSIBLE_PACE.end()) else { return Ok(None) };
    if POSSIBLE_PACE.contains(&(pace / 1000.0)) {
        for_each_object(json, &mut divide_times);
        return Ok(Some("its times were read as milliseconds".into()));
    }
    if paces.len() < LEAST_ENTRIES_OF_SPEECH {
        return Ok(None);
    }
    Err(ScriptError::Broken(format!(
        "a word lasts about {pace:.0} from `start` to `end`, which is neither seconds nor milliseconds"
    )))
}

/// A number, or a string that holds one.
pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok())
}

fn pace_of(entry: &Value) -> Option<f64> {
    let text = entry["word"].as_str().or(entry["text"].as_str())?;
    let length = number(&entry["end"])? - number(&entry["start"])?;
    Some(length / words(text).len().max(1) as f64)
}

fn divide_times(entry: &mut Value) {
    for field in ["start", "end"] {
        if let Some(millis) = number(&entry[field]) {
            entry[field] = (millis / 1000.0).into();
        }
    }
}

fn for_each_object(json: &mut Value, visit: &mut impl FnMut(&mut Value)) {
    if json.is_object() {
        visit(json);
    }
    match json {
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_object(item, visit)),
        Value::Object(fields) => fields.values_mut().for_each(|field| for_each_object(field, visit)),
        _ => {}
    }
}
