//! Checks that what earlier releases stored, as kept in `tests/samples`, still opens.

use crate::service::bulk::{Ledger, Rescore, Results, Row};
use crate::service::{Job, Latest, Plan};
use frameaudit_core::cost::budget::{LeastHold, Purse};
use frameaudit_core::document::Document;
use frameaudit_core::judging::manifest::Manifest;
use frameaudit_core::judging::observation::Outcome;
use frameaudit_core::script::Script;
use frameaudit_core::verdict::Verdict;
use serde_json::Value;

/// Each version up to the present one must have a sample, whose every field survives being read and written again.
pub fn opens_whole<D: Document>(name: &str) {
    for version in 1..=D::VERSION {
        let path = format!("{}/../../tests/samples/{name}-v{version}.json", env!("CARGO_MANIFEST_DIR"));
        let sample = std::fs::read(&path).expect(&path);
        let again = D::from_json(&sample).expect(&path).to_json();
        let mut stored: Value = serde_json::from_slice(&sample).unwrap();
        // It is written again in the present version.
        stored.as_object_mut().unwrap().remove("version");
        assert!(keeps(&stored, &serde_json::from_slice(&again).unwrap()), "{path}");
    }
}

fn keeps(stored: &Value, again: &Value) -> bool {
    match stored {
        Value::Object(fields) => fields.iter().all(|(name, value)| keeps(value, &again[name])),
        Value::Array(items) => items.iter().enumerate().all(|(at, item)| keeps(item, &again[at])),
        Value::Number(number) => number.as_f64() == again.as_f64(),
        _ => stored == again,
    }
}

#[test]
fn public_documents_open_whole() {
    opens_whole::<Script>("script");
    opens_whole::<Manifest>("manifest");
    opens_whole::<Verdict>("verdict");
    opens_whole::<frameaudit_core::record::Record>("approval");
    opens_whole::<Outcome>("outcome");
    opens_whole::<Plan>("plan");
    opens_whole::<Latest>("latest");
    opens_whole::<Rescore>("job");
    opens_whole::<Ledger>("ledger");
    opens_whole::<Results>("results");
    opens_whole::<Row>("row");
    opens_whole::<Purse>("purse");
    opens_whole::<LeastHold>("least-hold");
    opens_whole::<Job>("message");
}
