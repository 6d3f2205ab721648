//! What frameaudit refuses. `docs/inputs.md` states the same figures, and a test keeps the two alike.

use crate::time::Time;

pub const LONGEST_FILM: Time = Time::from_millis(4 * 3600 * 1000);
/// Pixels on either side: 8K fits.
pub const LARGEST_SIDE: u32 = 8192;
/// Pixels on either side. A picture smaller than this is a failed render, and holds no legible subtitle.
pub const SMALLEST_SIDE: u32 = 64;
pub const LARGEST_SCRIPT_BYTES: usize = 32 << 20;
/// Every scene gets a frame, so this limits scenes too.
pub const MOST_FRAMES: usize = 2000;
