//! A store in one temporary file that has no name, so that no end of this process can leave it behind.

use crate::store::{Object, Store, StoreError};
use async_trait::async_trait;
use bytes::Bytes;
use frameaudit_core::document::digest;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// For the frames and outcomes of one audit. Room is never used twice.
pub struct UnnamedStore(Mutex<Contents>);

struct Contents {
    file: File,
    /// Each object's offset and length.
    places: BTreeMap<String, (u64, usize)>,
}

impl Contents {
    fn read(&mut self, key: &str) -> io::Result<Option<Vec<u8>>> {
        let Some(&(offset, length)) = self.places.get(key) else { return Ok(None) };
        let mut bytes = vec![0; length];
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.read_exact(&mut bytes)?;
        Ok(Some(bytes))
    }

    fn write(&mut self, key: &str, bytes: &[u8]) -> io::Result<()> {
        let offset = self.file.seek(SeekFrom::End(0))?;
        self.file.write_all(bytes)?;
        self.places.insert(key.to_owned(), (offset, bytes.len()));
        Ok(())
    }
}

fn failed(key: &str) -> impl Fn(io::Error) -> StoreError {
    move |error| StoreError::new(key, format!("in the temporary folder: {error}"))
}

impl UnnamedStore {
    pub fn new() -> io::Result<UnnamedStore> {
        Ok(UnnamedStore(Mutex::new(Contents { file: tempfile::tempfile()?, places: BTreeMap::new() })))
    }

    pub fn read(&self, key: &str) -> io::Result<Vec<u8>> {
        self.contents().read(key)?.ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    pub fn write(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
        self.contents().write(key, bytes)
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write_if(&self, key: &str, bytes: &[u8], expected_tag: Option<&str>) -> io::Result<bool> {
        let mut contents = self.contents();
        let holds = contents.read(key)?.map(|stored| digest(&[&stored])).as_deref() == expected_tag;
        if holds {
            contents.write(key, bytes)?;
        }
        Ok(holds)
    }
}

#[async_trait]
impl Store for UnnamedStore {
    async fn get(&self, key: &str) -> Result<Option<Object>, StoreError> {
        let bytes = self.contents().read(key).map_err(failed(key))?;
        Ok(bytes.map(|bytes| Object { tag: digest(&[&bytes]), bytes: bytes.into() }))
    }

    async fn create(&self, key: &str, bytes: Bytes) -> Result<bool, StoreError> {
        self.write_if(key, &bytes, None).map_err(failed(key))
    }

    async fn replace(&self, key: &str, bytes: Bytes, tag: &str) -> Result<bool, StoreError> {
        self.write_if(key, &bytes, Some(tag)).map_err(failed(key))
    }

    async fn list(&self, folder: &str) -> Result<Vec<String>, StoreError> {
        Ok(self.contents().places.keys().filter(|key| key.starts_with(folder)).cloned().collect())
    }

    async fn delete(&self, key: &str) -> Result<(), StoreError> {
        self.contents().places.remove(key);
        Ok(())
    }
}
