//! Which text is the caption. Nothing else decides that.
//!
//! A caption is text that says what the script or the voice says, at about that time and at the pace of speech. Text
//! in the style and place of such text is a caption too, whatever it says. In a film where nothing does, captions are
//! the text that is replaced by other text in one style and place.

use super::blocks::{Block, blocks};
use super::certainty::{is_captions, out_of_place};
use super::halves::with_halves_joined;
use super::pages::is_read_from_pages;
use crate::align::matching::{Index, Token, matches, total_weight};
use crate::align::tracks::{ScriptKind, Tracks};
use crate::picture::yuv::distance;
use crate::statistics::{median, share};
use crate::text::is_in_readers_alphabet;
use crate::time::{Time, covered, merged};
use crate::words::{letters, weight};

/// Latin letters a second. Slow speech has about 8, and a title that stands through its scene about 3.
const SLOWEST_SPEECH: f64 = 4.0;
const FASTEST_SPEECH: f64 = 25.0;
/// A renderer rounds a cue's times to its own frames, and may fade it in and out.
const ON_TIME: Time = Time::from_millis(300);
const LEAST_CAPTIONS: usize = 3;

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
    /// For each main caption, whether it may be a heading, however sure the layer is.
    pub out_of_place: Vec<bool>,
}

/// What speaks for a block being a caption.
#[derive(Clone, Copy, Default)]
struct Support {
    /// The letters of it that the script or the voice has, if it keeps their pace.
    said: usize,
    /// It is all that is said while it stands.
    is_verbatim: bool,
    /// It comes and goes with a cue.
    keeps_time: bool,
}

struct Candidate<'a> {
    block: Block<'a>,
    support: Support,
}

impl Candidate<'_> {
    fn worth(&self) -> usize {
        match self.support.keeps_time {
            true => 2 * self.support.said + self.block.weight() / 2,
            false => self.support.said,
        }
    }
}

impl<'a> Captions<'a> {
    /// `tellings` are the words of the script and of the voice.
    pub(in crate::align) fn of(tracks: &'a Tracks, tellings: [&Index; 2]) -> Captions<'a> {
        let lines = tracks.text.as_ref().map_or(&[][..], |text| &text.lines);
        let candidate = |block: Block<'a>| Candidate { support: support(&block, tracks, tellings), block };
        let candidates: Vec<Candidate> = with_halves_joined(blocks(lines)).into_iter().map(candidate).collect();
        let mut layers: Vec<Vec<usize>> = Vec::new();
        let mut is_free = vec![true; candidates.len()];
        let all_said = tellings.map(|telling| total_weight(telling.tokens));
        let all_said = all_said.into_iter().filter(|&said| said > 0).min().unwrap_or(0);
        while layers.len() < 2
            && let Some(layer) = supported_layer(&candidates, &is_free, all_said, layers.is_empty())
        {
            layer.iter().for_each(|&at| is_free[at] = false);
            layers.push(layer);
        }
        let are_matched = !layers.is_empty();
        if !are_matched {
            layers.extend(layer_by_form(&candidates, tracks));
            layers.iter().flatten().for_each(|&at| is_free[at] = false);
        }
        let mut layers = layers.into_iter();
        let (mut main, mut second) = (layers.next().unwrap_or_default(), layers.next().unwrap_or_default());

        // Captions may move, or change their font. Where the main layer rests, they are the main layer.
        let taken = merged(main.iter().map(|&at| candidates[at].block.span), Time::ZERO);
        let is_alone =
            |&at: &usize| covered(&taken, candidates[at].block.span) * 2 < candidates[at].block.span.length();
        if second.iter().filter(|at| is_alone(at)).count() * 2 > second.len() {
            main.append(&mut second);
        }
        let is_stray = |&at: &usize| {
            let Support { is_verbatim, keeps_time, .. } = candidates[at].support;
            is_free[at] && are_matched && (is_verbatim || keeps_time) && is_alone(&at)
        };
        main.extend((0..candidates.len()).filter(is_stray));
        main.sort_unstable();

        // A script's subtitles are captions wherever they stand.
        if tracks.script_kind().is_none_or(ScriptKind::is_speech) {
            let is_other = |at: &usize| main.binary_search(at).is_err() && second.binary_search(at).is_err();
            let other_text: Vec<&Block> =
                (0..candidates.len()).filter(is_other).map(|at| &candidates[at].block).collect();
            let read_out: Vec<&Block> = some_of(&main, 30).map(|at| &candidates[at].block).collect();
            if is_read_from_pages(&read_out, &other_text, &tracks.picture) {
                main = std::mem::take(&mut second);
            }
        }

        let layer: Vec<&Block> = main.iter().map(|&at| &candidates[at].block).collect();
        let guess = is_captions(&layer, tracks, tellings);
        let mut out_of_place = out_of_place(&layer, &tracks.picture);
        if !guess.answer {
            out_of_place.clear();
            main.clear();
            second.clear();
        }

        let (are_matched, are_sure) = (are_matched && !main.is_empty(), guess.is_sure && !main.is_empty());
        let mut captions = Captions { are_matched, are_sure, out_of_place, ..Captions::default() };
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

fn support(block: &Block, tracks: &Tracks, tellings: [&Index; 2]) -> Support {
    let own = Token::spread(&block.text, block.span, 0);
    let own_weight = total_weight(&own);
    let mut support = Support { keeps_time: keeps_time(block, tracks), ..Support::default() };
    // Where there is a script, it knows the captions better than the voice does.
    let shares = [1, if tellings[0].tokens.is_empty() { 1 } else { 3 }];
    for (telling, parts) in tellings.into_iter().zip(shares) {
        let found = matches(&own, telling);
        let firm = found.iter().filter(|found| found.is_firm || own.len() <= 2);
        let said = total_weight(firm.map(|found| &own[found.own]));
        // A heading has a few of the words that are said while it stands.
        let pace = share(said, telling.weight_in(block.span));
        let keeps_pace = pace >= 0.25 && block.weight() * 5 >= telling.weight_in(block.span) * 2;
        // A slide's bullets say much of what is said over them, but in other words.
        let is_paraphrase =
            tracks.picture.is_slide_during(block.span) && own.len() > 2 && (said * 5 < own_weight * 3 || pace < 0.55);
        if said * 5 >= own_weight * 2
            && !is_paraphrase
            && (keeps_pace || (block.fills_row(tracks.picture.bounds) && pace >= 0.08))
        {
            support.said = support.said.max(said.div_ceil(parts));
            let is_near = found.iter().all(|found| telling.tokens[found.other].span.gap(block.span) <= ON_TIME * 3);
            support.is_verbatim |=
                said * 5 >= own_weight * 4 && pace >= 0.8 && is_near && telling.weight_in(block.span) > 0;
        }
    }
    support
}

/// A slide's own text, and a title over a whole shot, keep time with a script whose cues are its scenes.
fn keeps_time(block: &Block, tracks: &Tracks) -> bool {
    let (cues, picture, span) = (tracks.cues(), &tracks.picture, block.span);
    let near = &cues[cues.partition_point(|cue| cue.start < span.start - ON_TIME)..];
    let mut near = near.iter().take_while(|cue| cue.start <= span.start + ON_TIME);
    let fills_shots = picture.is_at_cut(span.start) && picture.is_at_cut(span.end);
    near.any(|cue| {
        let could_be_slides = picture.is_slide_during(span) || fills_shots;
        let is_other_text = could_be_slides && block.is_legible() && is_in_readers_alphabet(&cue.text);
        let (read, written) = (letters(&block.text), letters(&cue.text));
        // The cue's other lines may be outside the frame.
        let is_first_line = block.weight() >= 10 && written.starts_with(&read);
        let is_as_long = block.weight() * 2 >= weight(&written);
        cue.end.min(picture.end).distance(span.end) <= ON_TIME && (is_as_long || is_first_line) && !is_other_text
    })
}

/// Whether two blocks have letters of one size, and hang from one row, stand on one, or are centred on one.
fn share_a_place(a: &Block, b: &Block) -> bool {
    let (own, other) = (a.line_height(), b.line_height());
    let anchors = [(a.area.y, b.area.y), (a.area.bottom(), b.area.bottom()), (a.area.centre().1, b.area.centre().1)];
    own.max(other) * 10 <= own.min(other) * 17 && anchors.iter().any(|(a, b)| (a - b).abs() * 5 <= own.min(other) * 3)
}

/// Whether they are also centred on one line or begin at one, and have one colour.
fn share_a_style(a: &Block, b: &Block) -> bool {
    let edges = [(a.area.centre().0, b.area.centre().0), (a.area.x, b.area.x), (a.area.right(), b.area.right())];
    let has_its_colour = a.colour().zip(b.colour()).is_none_or(|(a, b)| distance(a, b) <= 60);
    share_a_place(a, b) && has_its_colour && edges.iter().any(|(own, other)| (own - other).abs() <= a.line_height())
}

/// Up to `most` of `places`, evenly spread: enough to find a film's usual style, however long it is.
fn some_of(places: &[usize], most: usize) -> impl Iterator<Item = usize> + Clone {
    places.iter().copied().step_by(places.len().div_ceil(most).max(1))
}

fn could_be_read_in_time(block: &Block) -> bool {
    let seconds = block.span.length().seconds();
    (0.15..=3.0 + block.weight() as f64 / SLOWEST_SPEECH * 1.5).contains(&seconds)
}

/// Whether a block is a label that the captions cover: it is glimpsed more than once, too briefly to be read.
fn shows_between_captions(at: usize, candidates: &[Candidate]) -> bool {
    let own = &candidates[at].block;
    let mut near = (at.saturating_sub(30)..(at + 30).min(candidates.len())).filter(|&other| other != at);
    own.weight() as f64 > own.span.length().seconds() * FASTEST_SPEECH
        && near.any(|other| candidates[other].block.lines[0].is_like(own.lines[0]))
}

/// The free blocks in the place where most is said, in order.
fn supported_layer(candidates: &[Candidate], is_free: &[bool], all_said: usize, is_main: bool) -> Option<Vec<usize>> {
    let block = |at: usize| &candidates[at].block;
    let worth = |at: usize| if is_main { candidates[at].worth() } else { candidates[at].support.said };
    let supported: Vec<usize> = (0..candidates.len()).filter(|&at| is_free[at] && worth(at) > 0).collect();
    let in_place_of = |seed: usize| supported.iter().copied().filter(move |&at| share_a_place(block(seed), block(at)));
    let seed = some_of(&supported, 60).max_by_key(|&seed| in_place_of(seed).map(worth).sum::<usize>())?;
    let sure = one_at_a_time(in_place_of(seed).collect(), candidates, worth);

    let taken = merged(sure.iter().map(|&at| block(at).span), Time::ZERO);
    let fits_in = |&at: &usize| {
        let own = block(at);
        let is_writing = own.is_legible() || (own.weight() >= 4 && own.span.length() >= ON_TIME);
        is_free[at]
            && covered(&taken, own.span) * 3 < own.span.length()
            && is_writing
            && !own.moves()
            && could_be_read_in_time(own)
            && !shows_between_captions(at, candidates)
            && some_of(&sure, 30).any(|other| share_a_style(block(other), own))
    };
    let mut layer = one_at_a_time((0..candidates.len()).filter(fits_in).collect(), candidates, |at| block(at).weight());
    let is_much_of_film = is_main && sure.iter().map(|&at| worth(at)).sum::<usize>() * 4 >= all_said;
    let is_mostly_said = sure.len() >= LEAST_CAPTIONS + usize::from(!is_main) && sure.len() >= layer.len();
    layer.extend(sure);
    layer.sort_unstable();
    (is_much_of_film || is_mostly_said).then_some(layer)
}

/// A layer shows one caption at a time, but for a cross-fade. Of two, the one worth less is other text in its place.
fn one_at_a_time(mut places: Vec<usize>, candidates: &[Candidate], worth: impl Fn(usize) -> usize) -> Vec<usize> {
    let block = |at: usize| &candidates[at].block;
    let density = |at: usize| worth(at) as i64 * 100_000 / block(at).span.length().millis().max(500);
    places.sort_by_key(|&at| std::cmp::Reverse(density(at)));
    let mut kept = std::collections::BTreeSet::new();
    for at in places {
        let is_rival = |&other: &usize| {
            let is_other_half = block(at).area.is_level_with(block(other).area)
                && !block(at).area.touches(block(other).area)
                && block(at).span.end.distance(block(other).span.end) <= ON_TIME * 2;
            let shorter = block(at).span.length().min(block(other).span.length());
            block(at).span.overlap(block(other).span) * 2 > shorter && !is_other_half
        };
        if !kept.range(..at).rev().take(3).chain(kept.range(at..).take(3)).any(is_rival) {
            kept.insert(at);
        }
    }
    kept.into_iter().collect()
}

/// For captions that translate the voice, that nobody speaks, or that are in an alphabet which the reader lacks.
fn layer_by_form(candidates: &[Candidate], tracks: &Tracks) -> Option<Vec<usize>> {
    let block = |at: usize| &candidates[at].block;
    let is_writing =
        |own: &Block| (own.is_legible() || own.weight() >= 6) && !own.moves() && could_be_read_in_time(own);
    let writing: Vec<usize> = (0..candidates.len()).filter(|&at| is_writing(block(at))).collect();
    let layer_of = |seed: usize| {
        let alike = writing.iter().copied().filter(|&at| share_a_place(block(seed), block(at)));
        one_at_a_time(alike.collect(), candidates, |at| block(at).weight())
    };
    let shown = |layer: &[usize]| layer.iter().map(|&at| block(at).span.length()).sum::<Time>();
    let layers = some_of(&writing, 60).map(layer_of).filter(|layer| reads_as_captions(layer, candidates, tracks));
    let layer = layers.max_by_key(|layer| layer.iter().map(|&at| block(at).weight()).sum::<usize>())?;
    (shown(&layer) * 3 >= tracks.picture.end).then_some(layer)
}

fn reads_as_captions(layer: &[usize], candidates: &[Candidate], tracks: &Tracks) -> bool {
    let blocks = || layer.iter().map(|&at| &candidates[at].block);
    // Text that cannot be read is told apart by its width.
    let content = |block: &Block| {
        if block.is_legible() {
            (letters(&block.text), 0)
        } else {
            (Vec::new(), block.area.width / block.line_height().max(1))
        }
    };
    let mut texts: Vec<(Vec<char>, i32)> = blocks().map(content).collect();
    texts.sort_unstable();
    texts.dedup();
    let pace = |block: &Block| (block.weight() as f64 / block.span.length().seconds()) as i64;
    let is_at_pace = median(blocks().map(pace)).is_some_and(|pace| pace as f64 >= SLOWEST_SPEECH);
    // On slides, text that is replaced along with the text around it is the slides' own.
    let keeps_its_time = |own: usize, other: usize| {
        let (a, b) = (&candidates[own].block, &candidates[other].block);
        own != other
            && b.is_legible()
            && a.span.start.distance(b.span.start).max(a.span.end.distance(b.span.end)) <= ON_TIME * 2
    };
    let has_companion = |&&own: &&usize| {
        (own.saturating_sub(8)..(own + 9).min(candidates.len())).any(|other| keeps_its_time(own, other))
    };
    let companions = layer.iter().filter(has_companion).count();
    let on_slides = blocks().filter(|block| tracks.picture.is_slide_during(block.span)).count();
    let presence = |block: &Block| block.weight() as i64 * block.span.length().millis();
    // A watermark or a title that stands through the film says nothing of what else is on screen.
    let is_fixture = |other: &Block| other.span.length() * 10 >= tracks.picture.end * 9;
    let passing = candidates.iter().map(|other| &other.block).filter(|other| other.weight() >= 4 && !is_fixture(other));
    let share_of_text = blocks().map(presence).sum::<i64>() as f32 / passing.map(presence).sum::<i64>().max(1) as f32;
    let is_steady_stream = layer.len() >= 2 * LEAST_CAPTIONS && companions * 3 <= layer.len();
    let are_short = median(blocks().map(|block| block.lines.len())) <= Some(3);
    let is_pictures_own = match on_slides * 2 > layer.len() {
        true => !are_short || (share_of_text < 0.6 && !is_steady_stream),
        // Footage may have two layers of captions, and a few signs.
        false => share_of_text < 0.33 && !is_steady_stream,
    };
    texts.len() >= LEAST_CAPTIONS.min(layer.len() / 2 + 1)
        && layer.len() >= LEAST_CAPTIONS
        && is_at_pace
        && !is_pictures_own
}
