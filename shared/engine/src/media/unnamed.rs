//! A temporary file that ffmpeg can open, and that goes with this process however it ends.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

#[cfg(target_os = "linux")]
pub(crate) struct UnnamedFile(std::fs::File);

#[cfg(target_os = "linux")]
impl UnnamedFile {
    pub fn new() -> io::Result<UnnamedFile> {
        let file = tempfile::tempfile()?;
        // Children inherit it under the same number, so its path is the same for them.
        rustix::io::fcntl_setfd(&file, rustix::io::FdFlags::empty())?;
        Ok(UnnamedFile(file))
    }

    pub fn path(&self) -> PathBuf {
        format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&self.0)).into()
    }
}

/// Only Linux can open a file that has no name again, from its start.
#[cfg(not(target_os = "linux"))]
pub(crate) struct UnnamedFile(tempfile::TempPath);

#[cfg(not(target_os = "linux"))]
impl UnnamedFile {
    pub fn new() -> io::Result<UnnamedFile> {
        Ok(UnnamedFile(tempfile::NamedTempFile::with_prefix("frameaudit-")?.into_temp_path()))
    }

    pub fn path(&self) -> PathBuf {
        self.0.to_path_buf()
    }
}

impl UnnamedFile {
    /// The end of ffmpeg's options for an output to this file.
    pub(super) fn as_output(&self) -> [OsString; 2] {
        let mut address = OsString::from("file:");
        address.push(self.path());
        ["-y".into(), address]
    }
}
