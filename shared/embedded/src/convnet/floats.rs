//! Floats that start on a cache line. A vector that straddles two lines takes twice as long to load.

use std::ops::{Deref, DerefMut};

const LINE_BYTES: usize = 64;

pub(crate) struct Floats {
    storage: Vec<f32>,
    start: usize,
}

impl Floats {
    /// They stay aligned for as long as they do not grow past `capacity`.
    pub fn with_capacity(capacity: usize) -> Floats {
        let mut storage: Vec<f32> = Vec::with_capacity(capacity + LINE_BYTES / size_of::<f32>());
        let start = storage.as_ptr().addr().wrapping_neg() % LINE_BYTES / size_of::<f32>();
        storage.resize(start, 0.0);
        Floats { storage, start }
    }

    pub fn zeros(length: usize) -> Floats {
        let mut floats = Floats::with_capacity(length);
        floats.append_zeros(length);
        floats
    }

    pub fn of(values: &[f32]) -> Floats {
        let mut floats = Floats::with_capacity(values.len());
        floats.append(values);
        floats
    }

    pub fn append(&mut self, values: &[f32]) {
        self.storage.extend_from_slice(values);
    }

    pub fn append_zeros(&mut self, count: usize) {
        self.storage.resize(self.storage.len() + count, 0.0);
    }
}

impl Clone for Floats {
    fn clone(&self) -> Floats {
        Floats::of(self)
    }
}

impl Deref for Floats {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.storage[self.start..]
    }
}

impl DerefMut for Floats {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.storage[self.start..]
    }
}
