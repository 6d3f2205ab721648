//! Which text is the caption. Nothing else decides that.
//!
//! A caption is text that says what the script or the voice says. Text in the style and place of such text is a caption
//! too, whatever it says. In a film where nothing does, captions are known by their form.

use super::blocks::{Block, blocks};
use super::by_form::layer_by_form;
use super::certainty::Layer;
use super::halves::with_halves_joined;
use super::support::Candidate;
use crate::align::matching::{Index, total_letters};
use crate::align::tracks::Tracks;
use crate::picture::yuv::is_other_colour;
use crate::share::{HALF, SOME, ratio, share, share_of};
use crate::time::{MOMENT, SECOND, Span, Time, merged, share_covered};
use crate::voice::room_in;
use crate::words::WORD;
use std::collections::BTreeSet;

/// Fewer are a title or two.
pub const LEAST_CAPTIONS: usize = 3;
/// The time for each Latin letter of the slowest captions. A title that stands through its scene has more.
pub(super) const SLOWEST_LETTER: Time = Time::from_millis(250);
/// Blocks that are enough to find a film's usual style, however long it is.
const SAMPLED: usize = 40;

#[derive(Clone, Debug, Default)]
pub struct Captions<'a> {
    /// In order of start.
    pub main: Vec<Block<'a>>,
    /// A second layer: a translation, or captions that the footage already had.
    pub second: Vec<Block<'a>>,
    /// Titles, watermarks, and text that is part of the picture.
    pub other_text: Vec<Block<'a>>,
    /// The main layer is known by what it says or by the script's times, and not by its form alone.
    pub are_matched: bool,
    /// The main layer is surely captions, and not titles, a slide's text or part of the picture.
    pub are_sure: bool,
    /// It begins with the first words of the voice, so it is meant to go on, however few captions it has.
    pub open_film: bool,
    /// For each main caption, whether it may be a slide's own text, however sure the layer is.
    pub out_of_place: Vec<bool>,
}

impl<'a> Captions<'a> {
    /// `sources` are the words of the script and of the voice.
    pub(in crate::align) fn of(tracks: &'a Tracks, sources: [&Index; 2]) -> Captions<'a> {
        let lines = tracks.text.as_ref().map_or(&[][..], |text| &text.lines);
        let blocks =
            with_halves_joined(blocks(lines)).into_iter().filter(|block| !block.is_scenery(tracks.picture.bounds));
        let candidates: Vec<Candidate> = blocks.map(|block| Candidate::of(block, tracks, sources)).collect();
        let all_said = sources.map(|source| total_letters(source.tokens)).into_iter().filter(|&said| said > 0).min();
        let matched = matched_layers(&candidates, all_said.unwrap_or(0));
        let are_matched = matched.is_some();
        let [mut main, mut second] = matched.unwrap_or_else(|| [layer_by_form(&candidates, tracks), Vec::new()]);

        let layer = Layer::of(&candidates, &main, &second, tracks);
        let guess = layer.is_captions(sources);
        let out_of_place = layer.out_of_place();
        let open_film = main.iter().any(|&at| candidates[at].opens_film);
        let mut captions =
            Captions { are_matched, open_film, are_sure: guess.is_sure, out_of_place, ..Captions::default() };
        if !guess.answer {
            captions = Captions::default();
            main.clear();
            second.clear();
        }
        for (at, candidate) in candidates.into_iter().enumerate() {
            let role = match (main.binary_search(&at), second.binary_search(&at)) {
                (Ok(_), _) => &mut captions.main,
                (_, Ok(_)) => &mut captions.second,
                _ => &mut captions.other_text,
            };
            role.push(candidate.block);
        }
        captions
    }

    pub fn all(&self) -> impl Iterator<Item = &Block<'a>> {
        self.main.iter().chain(&self.second)
    }
}

fn time_taken(layer: &[usize], candidates: &[Candidate]) -> Vec<Span> {
    merged(layer.iter().map(|&at| candidates[at].block.span), Time::ZERO)
}

/// The main layer and the second, by their places among `candidates`, in order.
fn matched_layers(candidates: &[Candidate], all_said: usize) -> Option<[Vec<usize>; 2]> {
    let mut free: Vec<usize> = (0..candidates.len()).collect();
    let mut main = supported_layer(candidates, &free, Some(all_said))?;
    free.retain(|at| main.binary_search(at).is_err());
    let mut second = supported_layer(candidates, &free, None).unwrap_or_default();
    free.retain(|at| second.binary_search(at).is_err());

    // Captions may move, or change their font. Where the main layer rests, they are the main layer.
    let taken = time_taken(&main, candidates);
    let is_alone = |&at: &usize| share_covered(&taken, candidates[at].block.span) < HALF;
    if share_of(&second, is_alone) > HALF {
        main.append(&mut second);
    }
    main.extend(free.iter().filter(|&&at| (candidates[at].is_verbatim || candidates[at].keeps_time) && is_alone(&at)));
    main.sort_unstable();
    Some([main, second])
}

/// Whether two blocks have letters of one size, and hang from one row, stand on one, or are centred on one.
pub(super) fn share_a_place(a: &Block, b: &Block) -> bool {
    let anchors = [(a.area.y, b.area.y), (a.area.bottom(), b.area.bottom()), (a.area.centre().1, b.area.centre().1)];
    let height = a.line_height().min(b.line_height());
    ratio(a.line_height(), b.line_height()) > HALF && anchors.iter().any(|(a, b)| share((a - b).abs(), height) <= HALF)
}

/// Whether two blocks share a place, are centred on one line or begin at one, and have one colour.
pub fn share_a_style(a: &Block, b: &Block) -> bool {
    let edges = [(a.area.centre().0, b.area.centre().0), (a.area.x, b.area.x), (a.area.right(), b.area.right())];
    let has_other_colour = a.colour().zip(b.colour()).is_some_and(|(a, b)| is_other_colour(a, b));
    share_a_place(a, b) && !has_other_colour && edges.iter().any(|(one, other)| (one - other).abs() <= a.line_height())
}

pub(super) fn sample_of(places: &[usize]) -> impl Iterator<Item = usize> {
    places.iter().copied().step_by(places.len().div_ceil(SAMPLED).max(1))
}

/// Whether it is writing that stands still, for longer than a tick and not much longer than it takes to say.
pub(super) fn has_a_captions_form(block: &Block) -> bool {
    let length = block.span.length();
    let longest = SECOND * 3 + SLOWEST_LETTER * block.letter_count() as i64 * 3 / 2;
    let is_writing = block.is_legible() || (block.letter_count() > WORD && length >= MOMENT);
    is_writing && !block.moves() && length >= MOMENT / 2 && length <= longest
}

/// Whether a block is a label that the captions cover: it is glimpsed more than once, too briefly to be read.
fn shows_between_captions(at: usize, candidates: &[Candidate]) -> bool {
    let block = &candidates[at].block;
    let mut near = (at.saturating_sub(SAMPLED)..(at + SAMPLED).min(candidates.len())).filter(|&other| other != at);
    block.letter_count() > room_in(block.span.length())
        && near.any(|other| candidates[other].block.lines[0].is_like(block.lines[0]))
}

/// The `free` blocks in the place where most is said, in order. `all_said` is `None` for a second layer.
fn supported_layer(candidates: &[Candidate], free: &[usize], all_said: Option<usize>) -> Option<Vec<usize>> {
    let block = |at: usize| &candidates[at].block;
    let score = |at: usize| if all_said.is_some() { candidates[at].score() } else { candidates[at].said };
    let supported: Vec<usize> = free.iter().copied().filter(|&at| score(at) > 0).collect();
    let in_place_of = |seed: usize| supported.iter().copied().filter(move |&at| share_a_place(block(seed), block(at)));
    // A slide may say the same as the subtitles under it.
    let merit = |at: usize| score(at) * (1 + usize::from(candidates[at].is_under_a_slide));
    let seed = sample_of(&supported).max_by_key(|&seed| in_place_of(seed).map(merit).sum::<usize>())?;
    let said = one_at_a_time(in_place_of(seed).collect(), candidates, score);

    let taken = time_taken(&said, candidates);
    let fits_in = |&at: &usize| {
        share_covered(&taken, block(at).span) < SOME
            && has_a_captions_form(block(at))
            && !shows_between_captions(at, candidates)
            && sample_of(&said).any(|other| share_a_style(block(other), block(at)))
    };
    let alike = free.iter().copied().filter(fits_in).collect();
    let mut layer = one_at_a_time(alike, candidates, |at| block(at).letter_count());
    let is_much_of_film = all_said.is_some_and(|all| share(said.iter().map(|&at| score(at)).sum(), all) >= SOME);
    let is_mostly_said = said.len() >= LEAST_CAPTIONS + usize::from(all_said.is_none()) && said.len() >= layer.len();
    let opens_film = all_said.is_some() && said.iter().any(|&at| candidates[at].opens_film);
    layer.extend(said);
    layer.sort_unstable();
    (is_much_of_film || is_mostly_said || opens_film).then_some(layer)
}

/// A layer shows one caption at a time, but for a cross-fade. Of two, the one that scores less is other text in its place.
pub(super) fn one_at_a_time(
    mut places: Vec<usize>,
    candidates: &[Candidate],
    score: impl Fn(usize) -> usize,
) -> Vec<usize> {
    let block = |at: usize| &candidates[at].block;
    let density = |at: usize| score(at) as i64 * 100_000 / block(at).span.length().millis().max(500);
    places.sort_by_key(|&at| std::cmp::Reverse(density(at)));
    let mut kept = BTreeSet::new();
    for at in places {
        let is_rival = |&other: &usize| are_rivals(block(at), block(other));
        if !kept.range(..at).rev().take(3).chain(kept.range(at..).take(3)).any(is_rival) {
            kept.insert(at);
        }
    }
    kept.into_iter().collect()
}

fn are_rivals(a: &Block, b: &Block) -> bool {
    a.span.share_in(b.span).max(b.span.share_in(a.span)) > HALF
}
