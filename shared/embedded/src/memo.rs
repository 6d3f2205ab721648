//! The embedded judge's cache: what a model gave for an input, under a hash of both.

use frameaudit_core::document::digest;
use frameaudit_core::judging::manifest::PERCEPTION;
use frameaudit_engine::store::write_atomically;
use serde::{Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Default)]
pub struct Memo {
    /// `None` remembers nothing.
    pub folder: Option<PathBuf>,
    /// Work everything out again, and keep the new results.
    pub fresh: bool,
}

fn answers_in(folder: &Path) -> PathBuf {
    folder.join("embedded").join(format!("perception-{PERCEPTION}"))
}

/// The version is in the hash too, since answers also travel without their folder, from one round to the next.
fn hash_of(key: &[&[u8]], perception: u32) -> String {
    digest(&[&perception.to_le_bytes(), digest(key).as_bytes()])
}

fn path_of(folder: &Path, hash: &str) -> PathBuf {
    answers_in(folder).join(&hash[..2]).join(hash).with_extension("json")
}

fn is_hash(name: &str) -> bool {
    name.len() == 64 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn paths_in(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

impl Memo {
    /// Every answer, by its hash.
    pub(crate) fn all(&self) -> BTreeMap<String, String> {
        let paths = self.folder.iter().flat_map(|folder| paths_in(answers_in(folder))).flat_map(paths_in);
        let entry =
            |path: PathBuf| Some((path.file_stem()?.to_str()?.to_owned(), std::fs::read_to_string(&path).ok()?));
        paths.filter_map(entry).filter(|(name, _)| is_hash(name)).collect()
    }

    pub(crate) fn replace_all(&self, answers: &BTreeMap<String, String>) {
        let Some(folder) = &self.folder else { return };
        let _ = std::fs::remove_dir_all(answers_in(folder));
        for (hash, json) in answers.iter().filter(|(name, _)| is_hash(name)) {
            let _ = write_atomically(&path_of(folder, hash), json.as_bytes());
        }
    }

    pub(crate) fn even_if_fresh(&self) -> Memo {
        Memo { folder: self.folder.clone(), fresh: false }
    }

    /// An entry that cannot be read or written is a miss: the cache never fails an audit.
    pub(crate) fn remember<T: Serialize + DeserializeOwned, E>(
        &self,
        key: &[&[u8]],
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let Some(folder) = &self.folder else { return work() };
        let path = path_of(folder, &hash_of(key, PERCEPTION));
        let stored = if self.fresh { None } else { std::fs::read(&path).ok() };
        if let Some(known) = stored.and_then(|json| serde_json::from_slice(&json).ok()) {
            return Ok(known);
        }
        let result = work()?;
        if let Ok(json) = serde_json::to_vec(&result) {
            let _ = write_atomically(&path, &json);
        }
        Ok(result)
    }
}

#[test]
fn an_answer_of_an_earlier_perception_is_worked_out_again() {
    let folder = tempfile::tempdir().unwrap();
    let memo = Memo { folder: Some(folder.path().into()), fresh: false };
    let answers = [PERCEPTION - 1, PERCEPTION].map(|perception| {
        memo.replace_all(&BTreeMap::from([(hash_of(&[b"line"], perception), "\"stored\"".to_owned())]));
        memo.remember(&[b"line"], || Ok::<_, ()>("new".to_owned())).unwrap()
    });
    assert_eq!(answers, ["new", "stored"]);
}
