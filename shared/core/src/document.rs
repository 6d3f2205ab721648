//! Stored JSON documents. Each carries a version, and one from a later release is refused by name.

use crate::words::is_obeyed;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

#[derive(Debug, thiserror::Error)]
pub enum DocumentError {
    #[error("this {kind} is version {found}, and this frameaudit reads up to version {known}: upgrade frameaudit")]
    Later { kind: &'static str, found: u64, known: u32 },
    #[error("not a valid {kind}: {cause}")]
    Invalid { kind: &'static str, cause: serde_json::Error },
}

pub trait Document: Serialize + DeserializeOwned {
    /// What messages call it.
    const KIND: &'static str;
    /// The version that this release writes.
    const VERSION: u32 = 1;

    fn from_json(json: &[u8]) -> Result<Self, DocumentError> {
        #[derive(Deserialize)]
        struct Header {
            version: std::num::NonZeroU64,
        }
        let invalid = |cause| DocumentError::Invalid { kind: Self::KIND, cause };
        let found = serde_json::from_slice::<Header>(json).map_err(invalid)?.version.get();
        if found > u64::from(Self::VERSION) {
            return Err(DocumentError::Later { kind: Self::KIND, found, known: Self::VERSION });
        }
        serde_json::from_slice(json).map_err(invalid)
    }

    fn to_json(&self) -> Vec<u8> {
        json_text(self).into_bytes()
    }
}

/// Indented JSON that is safe to print: control and bidi characters in its strings are escaped.
pub fn json_text(value: &impl Serialize) -> String {
    let plain = serde_json::to_string_pretty(value).expect("documents have only string keys");
    let mut json = String::with_capacity(plain.len() + 1);
    for character in plain.chars() {
        // A line break within a string is escaped already.
        if character != '\n' && is_obeyed(character) {
            json += &format!("\\u{:04x}", u32::from(character));
        } else {
            json.push(character);
        }
    }
    json + "\n"
}

/// A JSON merge patch: objects are merged, and a null removes its field.
pub fn merge(target: &mut Value, patch: &Map<String, Value>) {
    if !target.is_object() {
        *target = Map::new().into();
    }
    let Some(fields) = target.as_object_mut() else { return };
    for (name, value) in patch {
        match value {
            Value::Null => drop(fields.shift_remove(name)),
            Value::Object(inner) => merge(fields.entry(name).or_insert(Value::Null), inner),
            _ => drop(fields.insert(name.clone(), value.clone())),
        }
    }
}

/// SHA-256 in hex of several parts, each with its length, so that no two lists of parts run together.
pub fn digest(parts: &[&[u8]]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hex::encode(hasher.finalize())
}
