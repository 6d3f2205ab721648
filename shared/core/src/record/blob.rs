//! Bytes, as base64 in JSON.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(into = "String", try_from = "String")]
#[schemars(with = "String", description = "Base64.")]
pub struct Blob(pub Vec<u8>);

impl Blob {
    pub fn base64(&self) -> String {
        BASE64_STANDARD.encode(&self.0)
    }
}

impl From<Blob> for String {
    fn from(blob: Blob) -> String {
        blob.base64()
    }
}

impl TryFrom<String> for Blob {
    type Error = base64::DecodeError;
    fn try_from(text: String) -> Result<Blob, Self::Error> {
        BASE64_STANDARD.decode(text).map(Blob)
    }
}
