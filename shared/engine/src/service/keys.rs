//! Where everything is in the state store. The template's lifecycle rules and grants name the same prefixes.

use frameaudit_core::document::digest;

pub const OPEN: &str = "open/";
pub const ACTIVE: &str = "active/";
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

pub fn decoded(source: &str) -> String {
    format!("decoded/{source}.json")
}

pub fn latest(film: &str) -> String {
    format!("latest/{}.json", id(&[film]))
}

pub(crate) fn pairing(script: &str) -> String {
    format!("pairings/{script}.json")
}

pub fn pause(judge: &str) -> String {
    format!("pauses/{judge}.json")
}

pub fn view(audit: &str, period: i64) -> String {
    format!("views/{audit}/{period}.html")
}

pub fn rescore(id: &str, name: &str) -> String {
    format!("rescores/{id}/{name}")
}

pub(crate) fn least_hold(job: &str) -> String {
    rescore(job, "least-hold.json")
}

/// Each resumption has a marker of its own, so that the end of one run cannot remove the next one's.
pub fn active(rescore: &str, run: u32) -> String {
    format!("{ACTIVE}{rescore}-{run}")
}
