//! Each rule on tracks that are written out by hand: no film, and no model.

mod fixture;
mod known;
mod languages;
mod marks;
mod mix;
mod narration;
mod opinions;
mod other_text;
mod picture;
mod remedies;
mod single_words;
mod spec;
mod subtitles;
mod verdicts;
mod voice;
