use super::{Object, Store, StoreError};
use async_trait::async_trait;
use bytes::Bytes;
use frameaudit_core::document::digest;
use sha2::{Digest, Sha256};
use std::fs;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use tempfile::NamedTempFile;

/// A folder. Its files are small and local, so it uses blocking calls. Names that begin with a dot are its own.
pub struct FileStore {
    root: PathBuf,
}

impl FileStore {
    pub fn new(root: impl Into<PathBuf>) -> FileStore {
        FileStore { root: root.into() }
    }

    fn with_path<T>(&self, key: &str, work: impl FnOnce(&Path) -> io::Result<T>) -> Result<T, StoreError> {
        // Keys come from stored manifests too, and must not lead out of the folder.
        if !Path::new(key).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(StoreError::new(key, "not a key inside the store"));
        }
        let path = self.root.join(key);
        work(&path).map_err(|error| StoreError::new(&path.display().to_string(), error))
    }
}

fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

fn staged_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    // A temporary file is private by default; this one becomes an ordinary file, so the umask decides.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut staged = builder.tempfile_in(folder)?;
    staged.write_all(bytes)?;
    Ok(staged)
}

/// A reader sees the old file or the whole new one, never a part.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    staged_beside(path, bytes)?.persist(path).map(drop).map_err(|failure| failure.error)
}

pub fn file_sha256(path: &Path) -> io::Result<String> {
    let mut file = BufReader::with_capacity(1 << 20, fs::File::open(path)?);
    let mut hasher = Sha256::new();
    loop {
        match file.fill_buf()?.len() {
            0 => return Ok(hex::encode(hasher.finalize())),
            length => {
                hasher.update(file.buffer());
                file.consume(length);
            }
        }
    }
}

fn walk(folder: &Path, prefix: &str, keys: &mut Vec<String>) -> io::Result<()> {
    for entry in unless_absent(fs::read_dir(folder))?.into_iter().flatten() {
        let entry = entry?;
        match entry.file_name().to_string_lossy() {
            name if name.starts_with('.') => {}
            name if entry.file_type()?.is_dir() => walk(&entry.path(), &format!("{prefix}{name}/"), keys)?,
            name => keys.push(format!("{prefix}{name}")),
        }
    }
    Ok(())
}

#[async_trait]
impl Store for FileStore {
    async fn get(&self, key: &str) -> Result<Option<Object>, StoreError> {
        let bytes = self.with_path(key, |path| unless_absent(fs::read(path)))?;
        Ok(bytes.map(|bytes| Object { tag: digest(&[&bytes]), bytes: bytes.into() }))
    }

    async fn create(&self, key: &str, bytes: Bytes) -> Result<bool, StoreError> {
        self.with_path(key, |path| match staged_beside(path, &bytes)?.persist_noclobber(path) {
            Ok(_) => Ok(true),
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(false),
            Err(failure) => Err(failure.error),
        })
    }

    async fn replace(&self, key: &str, bytes: Bytes, tag: &str) -> Result<bool, StoreError> {
        self.with_path(key, |path| {
            fs::create_dir_all(&self.root)?;
            let lock = fs::File::create(self.root.join(".lock"))?;
            lock.lock()?;
            let unchanged = unless_absent(fs::read(path))?.is_some_and(|stored| digest(&[&stored]) == tag);
            if unchanged {
                write_atomically(path, &bytes)?;
            }
            Ok(unchanged)
        })
    }

    async fn list(&self, folder: &str) -> Result<Vec<String>, StoreError> {
        let mut keys = Vec::new();
        self.with_path(folder, |path| walk(path, folder, &mut keys))?;
        keys.sort();
        Ok(keys)
    }

    async fn delete(&self, key: &str) -> Result<(), StoreError> {
        self.with_path(key, |path| unless_absent(fs::remove_file(path)).map(drop))
    }
}
