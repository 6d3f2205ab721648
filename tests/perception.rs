//! Notices when the version of perception may have to rise.
//!
//! It goes by the code, and not by what that makes of a film. No set of films shows every change, and tracks differ a
//! little from one CPU or ffmpeg to the next.

use frameaudit_core::document::digest;
use frameaudit_core::judging::manifest::PERCEPTION;
use std::path::{Path, PathBuf};

/// The version of perception, and the fingerprint of its code.
const RECORDED: (u32, &str) = (1, "68c6875f904b1f1e");

const SOURCES: [&str; 4] = ["shared/core/src", "shared/engine/src", "shared/embedded/src", "shared/embedded/silero"];

/// What has no part in making tracks and frames. It is listed this way round so that new code counts until it is here.
const NOT_PERCEPTION: [(&str, &str); 3] = [
    (
        "shared/core/src",
        "cost differences house_rules.rs judging/observation.rs judging/opinion.rs judging/repeats language lib.rs policy.rs rule.rs rules spec.rs verdict",
    ),
    (
        "shared/engine/src",
        "approval.rs calibration clock.rs config first_calls.rs folder.rs hosted http.rs judge.rs lib.rs local.rs meter.rs \
         out_folder.rs report samples.rs service stages stills.rs store unnamed_store.rs",
    ),
    ("shared/embedded/src", "download.rs lib.rs rounds.rs unfinished.rs"),
];

fn is_perception(path: &Path) -> bool {
    let is_listed =
        |(folder, names): &(&str, &str)| names.split(' ').any(|name| path.ends_with(Path::new(folder).join(name)));
    !NOT_PERCEPTION.iter().any(is_listed) && !path.ends_with("tests.rs")
}

fn files_in(path: PathBuf) -> Vec<PathBuf> {
    if path.is_file() {
        return vec![path];
    }
    let entries = std::fs::read_dir(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    entries.map(|entry| entry.unwrap().path()).filter(|path| is_perception(path)).flat_map(files_in).collect()
}

/// Without its comments, imports, layout and the tests at its end.
fn essence(source: &str) -> String {
    let lines = source.lines().take_while(|line| !["mod tests {", "#[test]"].contains(line)).map(str::trim);
    let code = lines.filter(|line| !["//", "use ", "#[cfg(test)]"].iter().any(|start| line.starts_with(start)));
    code.flat_map(str::split_whitespace).collect()
}

fn hash_of(file: &Path) -> Option<String> {
    match file.extension()?.to_str()? {
        "rs" => Some(digest(&[essence(&std::fs::read_to_string(file).unwrap()).as_bytes()])),
        "safetensors" => Some(digest(&[&std::fs::read(file).unwrap()])),
        _ => None,
    }
}

fn fingerprint() -> String {
    let files = SOURCES.iter().flat_map(|folder| files_in(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)));
    let mut hashes: Vec<String> = files.filter_map(|file| hash_of(&file)).collect();
    hashes.sort();
    digest(&[hashes.concat().as_bytes()])[..16].to_owned()
}

#[test]
fn the_version_of_perception_is_recorded_with_its_code() {
    let (now, recorded) = (fingerprint(), RECORDED.0);
    let next = PERCEPTION.max(recorded + 1);
    assert!(
        (PERCEPTION, now.as_str()) == RECORDED,
        "The code that makes tracks and frames, or its version, has changed.\n\
         If any film or script may now get other tracks or frames, what users have stored must be extracted again:\n\
         \x20 1. in shared/core/src/judging/manifest.rs, set PERCEPTION to {next}\n\
         \x20 2. in tests/perception.rs, set RECORDED to ({next}, \"{now}\")\n\
         \x20 3. say in CHANGELOG.md that films are extracted again\n\
         If none can, or if no release has had version {recorded} yet, only set RECORDED to ({recorded}, \"{now}\")."
    );
}

#[test]
fn only_a_change_to_the_code_itself_counts() {
    let code = essence("const LEAST: f32 = 0.3;");
    assert_eq!(essence("use a::b;\n/// Why.\nconst LEAST: f32 =\n    0.3;\n#[cfg(test)]\nmod tests {\n}"), code);
    assert_ne!(essence("const LEAST: f32 = 0.4;"), code);
}
