//! Telling films and scripts by their names, and which script goes with which film.

const FILMS: [&str; 10] = ["mp4", "m4v", "mov", "mkv", "webm", "avi", "ts", "mts", "m2ts", "qt"];
/// In order of preference: script JSON says the most.
const SCRIPTS: [&str; 5] = ["json", "srt", "vtt", "ass", "ssa"];

/// The part before the extension, and the extension.
pub fn split(name: &str) -> (&str, &str) {
    name.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).unwrap_or((name, ""))
}

fn rank(name: &str, known: &[&str]) -> Option<usize> {
    known.iter().position(|extension| split(name).1.eq_ignore_ascii_case(extension))
}

pub fn is_film(name: &str) -> bool {
    rank(name, &FILMS).is_some()
}

/// Of several scripts with one stem, the lowest rank is used.
pub fn script_rank(name: &str) -> Option<usize> {
    rank(name, &SCRIPTS)
}
