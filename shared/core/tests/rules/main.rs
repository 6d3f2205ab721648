//! Each rule on tracks that are written out by hand: no film, and no model.

mod fixture;
mod known;
mod narration;
mod other_text;
mod picture;
mod subtitles;
mod verdicts;
mod voice;
