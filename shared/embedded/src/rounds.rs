//! Perceiving a film that is too long for one invocation, in several.
//!
//! A round that runs out of time stores every answer that the models have given. The next decodes the film again, and
//! passes quickly over all that is known, so the tracks are those of a single run.

use crate::Memo;
use frameaudit_core::document::Document;
use frameaudit_engine::store::{Store, StoreError};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Answers {
    version: u32,
    /// That have run out of time.
    rounds: u32,
    by_hash: BTreeMap<String, String>,
}

impl Document for Answers {
    const KIND: &'static str = "record of unfinished perception";
}

pub struct Rounds<'a> {
    pub store: &'a dyn Store,
    /// Where one film's answers are kept between rounds.
    pub key: String,
    /// The one that the models were loaded with. It must have a folder that nothing else uses.
    pub memo: &'a Memo,
    pub length: Duration,
    /// Rounds that may run out of time. The one after them must end.
    pub most: u32,
}

impl Rounds<'_> {
    /// `None` if another round is needed. `work` is told whether its round is the last.
    pub async fn next<T, F: Future<Output = T>>(&self, work: impl FnOnce(bool) -> F) -> Result<Option<T>, StoreError> {
        let earlier: Answers = self.store.load(&self.key).await?.unwrap_or_default();
        self.memo.replace_all(&earlier.by_hash);
        let outcome = if earlier.rounds < self.most {
            tokio::time::timeout(self.length, work(false)).await.ok()
        } else {
            Some(work(true).await)
        };
        if outcome.is_none() {
            let answers = Answers { version: Answers::VERSION, rounds: earlier.rounds + 1, by_hash: self.memo.all() };
            self.store.update(&self.key, |stored| *stored = Some(answers.clone())).await?;
        } else if earlier.rounds > 0 {
            self.store.delete(&self.key).await?;
        }
        Ok(outcome)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use frameaudit_engine::store::MemoryStore;
    use std::cell::Cell;

    /// Each round has another machine, and time for 3 of `answers` new ones.
    async fn rounds_for(answers: u8) -> (u32, u32, bool) {
        let (store, worked) = (MemoryStore::default(), Cell::new(0));
        for round in 1.. {
            let folder = tempfile::tempdir().unwrap();
            let memo = Memo { folder: Some(folder.path().into()), fresh: false };
            let work = async |is_last| {
                for input in 0..answers {
                    let before = worked.get();
                    let answer = memo.remember(&[&[input]], || Ok::<_, ()>((input, worked.set(before + 1))));
                    assert_eq!(answer, Ok((input, ())));
                    tokio::time::sleep(Duration::from_secs(u64::from(worked.get() - before) * 10)).await;
                }
                is_last
            };
            let rounds =
                Rounds { store: &store, key: "a/b".into(), memo: &memo, length: Duration::from_secs(25), most: 3 };
            if let Some(was_last) = rounds.next(work).await.unwrap() {
                assert!(store.list("a/").await.unwrap().is_empty());
                return (round, worked.get(), was_last);
            }
        }
        unreachable!()
    }

    #[tokio::test(start_paused = true)]
    async fn each_answer_is_worked_out_once_and_the_rounds_end() {
        assert_eq!(
            [rounds_for(2).await, rounds_for(7).await, rounds_for(50).await],
            [(1, 2, false), (3, 7, false), (4, 50, true)]
        );
    }

    #[test]
    fn the_stored_sample_opens() {
        let sample =
            std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/samples/answers-v1.json")).unwrap();
        assert_eq!(Answers::from_json(&sample).unwrap().by_hash.len(), 1);
    }
}
