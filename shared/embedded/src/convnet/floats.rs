//! Floats that start on a cache line. A vector that straddles two lines takes twice as long to load.

use std::cmp::Reverse;
use std::ops::{Deref, DerefMut, Range};
use std::sync::{Mutex, MutexGuard, PoisonError};

const LINE_BYTES: usize = 64;
const LINE: usize = LINE_BYTES / size_of::<f32>();
/// The detector has no more than this many large values at once.
const MOST_SPARES: usize = 6;
/// The allocator keeps smaller blocks itself. Larger ones come only of a close look at a whole frame, which is rare.
const WORTH_KEEPING: Range<usize> = 32_768..3_000_000;

/// Large blocks would go back to the kernel, and having it clear them again took a fifth of the detector's time.
/// The largest is first.
static SPARES: Mutex<Vec<Vec<f32>>> = Mutex::new(Vec::new());

fn spares() -> MutexGuard<'static, Vec<Vec<f32>>> {
    SPARES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn smallest_spare(length: usize) -> Option<Vec<f32>> {
    let mut spares = spares();
    let at = spares.iter().rposition(|spare| spare.len() >= length)?;
    Some(spares.remove(at))
}

pub(crate) struct Floats {
    storage: Vec<f32>,
    start: usize,
    length: usize,
}

impl Floats {
    /// They hold whatever was last in their place, so each must be written before it is read.
    pub fn to_overwrite(length: usize) -> Floats {
        let spare = if WORTH_KEEPING.contains(&length) { smallest_spare(length + LINE) } else { None };
        Floats::within(spare.unwrap_or_else(|| vec![0.0; length + LINE]), length)
    }

    pub fn of(values: &[f32]) -> Floats {
        let mut floats = Floats::within(vec![0.0; values.len() + LINE], values.len());
        floats.copy_from_slice(values);
        floats
    }

    fn within(storage: Vec<f32>, length: usize) -> Floats {
        let start = storage.as_ptr().addr().wrapping_neg() % LINE_BYTES / size_of::<f32>();
        Floats { storage, start, length }
    }
}

impl Drop for Floats {
    fn drop(&mut self) {
        if WORTH_KEEPING.contains(&self.length) {
            let mut spares = spares();
            spares.push(std::mem::take(&mut self.storage));
            spares.sort_by_key(|spare| Reverse(spare.len()));
            spares.truncate(MOST_SPARES);
        }
    }
}

impl Clone for Floats {
    fn clone(&self) -> Floats {
        let mut floats = Floats::to_overwrite(self.length);
        floats.copy_from_slice(self);
        floats
    }
}

impl Deref for Floats {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.storage[self.start..][..self.length]
    }
}

impl DerefMut for Floats {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.storage[self.start..][..self.length]
    }
}
