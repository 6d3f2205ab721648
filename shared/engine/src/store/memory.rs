use super::{Object, Store, StoreError};
use async_trait::async_trait;
use bytes::Bytes;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Default)]
pub struct MemoryStore {
    objects: Mutex<BTreeMap<String, Object>>,
}

impl MemoryStore {
    fn objects(&self) -> MutexGuard<'_, BTreeMap<String, Object>> {
        self.objects.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write_if(&self, key: &str, bytes: Bytes, expected_tag: Option<&str>) -> bool {
        let mut objects = self.objects();
        let holds = objects.get(key).map(|object| object.tag.as_str()) == expected_tag;
        if holds {
            // From the content, as S3's is: writing the same bytes again leaves the tag as it was.
            let mut hasher = DefaultHasher::new();
            bytes.hash(&mut hasher);
            objects.insert(key.to_owned(), Object { bytes, tag: hasher.finish().to_string() });
        }
        holds
    }
}

#[async_trait]
impl Store for MemoryStore {
    async fn get(&self, key: &str) -> Result<Option<Object>, StoreError> {
        Ok(self.objects().get(key).cloned())
    }

    async fn create(&self, key: &str, bytes: Bytes) -> Result<bool, StoreError> {
        Ok(self.write_if(key, bytes, None))
    }

    async fn replace(&self, key: &str, bytes: Bytes, tag: &str) -> Result<bool, StoreError> {
        Ok(self.write_if(key, bytes, Some(tag)))
    }

    async fn list(&self, folder: &str) -> Result<Vec<String>, StoreError> {
        Ok(self
            .objects()
            .range(folder.to_owned()..)
            .map(|(key, _)| key)
            .take_while(|key| key.starts_with(folder))
            .cloned()
            .collect())
    }

    async fn delete(&self, key: &str) -> Result<(), StoreError> {
        self.objects().remove(key);
        Ok(())
    }
}
