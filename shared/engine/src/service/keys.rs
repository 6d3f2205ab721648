//! Where everything is in the state store. The template's lifecycle rules and grants name the same prefixes.

use frameaudit_core::document::digest;

pub const OPEN: &str = "open/";
pub const ACTIVE: &str = "active/";
pub const LATEST: &str = "latest/";
pub const RESCORES: &str = "rescores/";
pub const MIGRATION: &str = "index/migration.json";
const ID_LENGTH: usize = 32;

pub fn id(parts: &[&str]) -> String {
    digest(&parts.iter().map(|part| part.as_bytes()).collect::<Vec<_>>())[..ID_LENGTH].to_owned()
}

/// Callers' text becomes part of a key only if this holds.
pub(crate) fn is_id(text: &str) -> bool {
    text.len() == ID_LENGTH && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn audit(id: &str) -> String {
    format!("audits/{id}/")
}

pub fn plan(id: &str) -> String {
    audit(id) + "plan.json"
}

pub(crate) fn prepared(id: &str) -> String {
    audit(id) + "prepared.json"
}

pub fn extractor(id: &str) -> String {
    audit(id) + "extractor.json"
}

pub fn publisher(id: &str) -> String {
    audit(id) + "publisher.json"
}

pub fn purse(id: &str) -> String {
    audit(id) + "purse.json"
}

pub fn verdict(id: &str) -> String {
    audit(id) + "verdict.json"
}

pub fn report(id: &str) -> String {
    audit(id) + "report.html"
}

/// There once the verdict has been published and announced.
pub fn done(id: &str) -> String {
    audit(id) + "done"
}

pub fn open(id: &str) -> String {
    format!("{OPEN}{id}")
}

/// Apart from the verdicts, so that a lifecycle rule can keep frames the longer of the two.
pub fn stills(id: &str) -> String {
    format!("stills/{id}/")
}

/// An audit that is repeated may extract other frames under the same names, so each manifest has a folder to itself.
pub fn stills_of(audit: &str, manifest_json: &[u8]) -> String {
    format!("{}{}/", stills(audit), &digest(&[manifest_json])[..8])
}

pub fn decoded(source: &str) -> String {
    format!("decoded/{source}.json")
}

pub fn latest(film: &str) -> String {
    format!("{LATEST}{}.json", id(&[film]))
}

/// A copy of a film's latest audit, which no lifecycle rule removes.
pub fn kept(audit: &str) -> String {
    format!("kept/{audit}/")
}

/// The films that have a verdict, by their keys: all of them, or those that passed or did not.
pub fn index(passed: Option<bool>) -> &'static str {
    match passed {
        None => "index/all/",
        Some(true) => "index/passed/",
        Some(false) => "index/failed/",
    }
}

/// A marker for each audit of the film, so that all its frames can be found.
pub fn history(film: &str) -> String {
    format!("history/{}/", id(&[film]))
}

pub fn trouble(id: &str) -> String {
    audit(id) + "trouble.json"
}

pub fn trial(id: &str) -> String {
    audit(id) + "trial.json"
}

pub(crate) fn pairing(script: &str) -> String {
    format!("pairings/{script}.json")
}

pub fn pause(judge: &str) -> String {
    format!("pauses/{judge}.json")
}

pub fn view(audit: &str, period: i64) -> String {
    format!("{}{period}.html", views(audit))
}

pub fn views(audit: &str) -> String {
    format!("views/{audit}/")
}

pub fn rescore(id: &str, name: &str) -> String {
    format!("{RESCORES}{id}/{name}")
}

pub(crate) fn least_hold(job: &str) -> String {
    rescore(job, "least-hold.json")
}

/// Each resumption has a marker of its own, so that the end of one run cannot remove the next one's.
pub fn active(rescore: &str, run: u32) -> String {
    format!("{ACTIVE}{rescore}-{run}")
}
