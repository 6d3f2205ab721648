//! Finding a cue among the lines read in a frame, and what lies beneath it.

use crate::grey::Grey;
use crate::observation::TextLine;
use crate::rect::Rect;
use crate::words::{fit, letters, share_within};

/// Share of a line's letters that must be the cue's. Unrelated sentences share about 0.35 by chance.
const SAME_WORDS: f32 = 0.6;
/// Levels between pixels two apart, at the edge of a letter.
const STROKE_EDGE: i32 = 24;

/// The lines of a frame that draw a cue.
pub struct Drawn<'a> {
    /// In reading order.
    pub lines: Vec<&'a TextLine>,
    pub area: Rect,
}

impl Drawn<'_> {
    pub fn text(&self) -> String {
        self.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    pub fn holds(&self, line: &TextLine) -> bool {
        self.lines.iter().any(|own| std::ptr::eq(*own, line))
    }
}

/// How many of a line's letters are the cue's, if it is part of the cue or the cue is part of it.
fn shared_letters(line: &TextLine, cue: &[char]) -> Option<usize> {
    let line = letters(&line.text);
    let (shorter, longer) = if line.len() <= cue.len() { (&line[..], cue) } else { (cue, &line[..]) };
    let shared = shorter.len() - fit(shorter, longer).edits;
    // A few letters turn up in any sentence, so they must all match.
    let needed = if shorter.len() < 5 { 1.0 } else { SAME_WORDS };
    (shared > 0 && shared as f32 >= shorter.len() as f32 * needed).then_some(shared)
}

/// Where `cue` is drawn. A title may quote the subtitle, so a line inside `zone` is preferred.
pub fn locate<'a>(lines: &'a [TextLine], cue: &str, zone: Option<Rect>) -> Option<Drawn<'a>> {
    let cue = letters(cue);
    let matches: Vec<(&TextLine, usize)> =
        lines.iter().filter_map(|line| Some((line, shared_letters(line, &cue)?))).collect();
    let in_zone = |line: &TextLine| zone.is_some_and(|zone| zone.rows().contains(&(line.area.centre().1 as usize)));
    let substantial = matches.iter().filter(|(_, shared)| shared * 4 >= cue.len().min(40));
    let &(anchor, mut covered) = substantial.max_by_key(|(line, shared)| (in_zone(line), *shared))?;
    let mut drawn = Drawn { lines: vec![anchor], area: anchor.area };
    let height = anchor.area.height;
    while let Some((line, shared)) = matches.iter().find(|(line, shared)| {
        // A title beside the subtitle may have the same words, but the cue has them only once.
        let is_needed = covered + shared / 2 <= cue.len();
        let similar = line.area.height * 2 > height && line.area.height < height * 2;
        is_needed && similar && !drawn.holds(line) && drawn.area.grown(height, height * 2 / 3).touches(line.area)
    }) {
        covered += shared;
        drawn.lines.push(line);
        drawn.area = drawn.area.union(line.area);
    }
    sort_for_reading(&mut drawn.lines);
    Some(drawn)
}

/// As [`locate`], or failing that the lines in `zone`: a collision can garble a subtitle past recognition.
pub fn locate_even_garbled<'a>(lines: &'a [TextLine], cue: &str, zone: Option<Rect>) -> Option<Drawn<'a>> {
    locate(lines, cue, zone).or_else(|| {
        let (zone, cue) = (zone?, letters(cue));
        let resembles = |line: &TextLine| {
            share_within(&cue, &letters(&line.text)).max(share_within(&letters(&line.text), &cue)) >= 0.3
        };
        let in_zone = |line: &&TextLine| zone.contains(line.area.centre().0, line.area.centre().1) && resembles(line);
        let mut lines: Vec<&TextLine> = lines.iter().filter(in_zone).collect();
        sort_for_reading(&mut lines);
        Some(Drawn { area: lines.iter().map(|line| line.area).reduce(Rect::union)?, lines })
    })
}

/// Top to bottom, and left to right within a row.
pub(crate) fn sort_for_reading(lines: &mut [&TextLine]) {
    lines.sort_by_key(|line| line.area.centre().1);
    for row in lines.chunk_by_mut(|a, b| b.area.centre().1 - a.area.centre().1 < a.area.height / 2) {
        row.sort_by_key(|line| line.area.x);
    }
}

/// Whether `text` is, or is part of, one of `cues` or a run of them.
pub(crate) fn is_among(text: &str, cues: &[String]) -> bool {
    share_within(&letters(text), &letters(&cues.concat())) >= SAME_WORDS
}

/// As [`is_among`], but so nearly that a few other words cannot pass by chance.
pub(crate) fn quotes_any(text: &str, cues: &[String]) -> bool {
    share_within(&letters(text), &letters(&cues.concat())) >= 0.8
}

/// Whether `area` has enough sharp edges to hold a word. If not, reading it is a waste.
pub fn has_marks(picture: &Grey, area: Rect) -> bool {
    let area = area.intersection(picture.bounds());
    let in_row = |y: usize| {
        picture.row(y)[area.columns()]
            .windows(3)
            .filter(|run| i32::from(run[0].abs_diff(run[2])) >= STROKE_EDGE)
            .count()
    };
    area.rows().filter(|&y| in_row(y) >= 8).count() >= 3
}

/// Whether the text at `area` in the `bare` frame is still there once `subtitle` is drawn.
///
/// A title that leaves as the subtitle comes is no collision, and neither is a sign that the camera pans past.
/// `least_share` of its strokes must show between the subtitle's.
pub fn stays_beneath(bare: &Grey, frame: &Grey, area: Rect, subtitle: Rect, least_share: f32) -> bool {
    let area = area.intersection(bare.bounds().grown(-1, 0)).intersection(frame.bounds().grown(-1, 0));
    let slope = |picture: &Grey, x: usize, y: usize| i32::from(picture.at(x + 1, y)) - i32::from(picture.at(x - 1, y));
    let places = area.rows().flat_map(|y| area.columns().map(move |x| (x, y)));
    let mut edges: Vec<Edge> = places
        .map(|(x, y)| Edge { x: x as i32, y: y as i32, before: slope(bare, x, y), now: slope(frame, x, y) })
        .collect();
    // Only the text's own strokes count. The texture behind it stays whatever becomes of the text.
    edges.sort_unstable_by_key(|edge| -edge.before.abs());
    let least = edges.get(edges.len() / 25).map_or(0, |edge| edge.before.abs() * 2 / 3).max(STROKE_EDGE);
    edges.retain(|edge| edge.before.abs() >= least);

    let (under, beside): (Vec<&Edge>, Vec<&Edge>) = edges.iter().partition(|edge| subtitle.contains(edge.x, edge.y));
    // Edges that keep their direction, less those that reverse it, which chance makes equal. A translucent box dims
    // an edge, but keeps its direction.
    let kept = |edges: &[&Edge]| {
        edges
            .iter()
            .filter(|edge| edge.now.abs() * 8 >= edge.before.abs())
            .map(|edge| (edge.before * edge.now).signum())
            .sum::<i32>()
    };
    let shows_through = match beside.len() * 3 >= under.len() {
        true => !beside.is_empty() && kept(&beside) * 2 >= beside.len() as i32,
        false => kept(&under) as f32 >= under.len() as f32 * least_share,
    };
    // An opaque box may leave no more than one end of the text.
    let end = area.height * 3 / 5;
    let is_intact = |strip: Rect| {
        let there: Vec<&&Edge> = beside.iter().filter(|edge| strip.contains(edge.x, edge.y)).collect();
        let intact = there.iter().filter(|edge| (edge.now - edge.before).abs() * 4 <= edge.before.abs());
        there.len() as i32 >= area.height && intact.count() * 10 >= there.len() * 8
    };
    shows_through
        || is_intact(Rect { width: end, ..area })
        || is_intact(Rect { x: area.right() - end, width: end, ..area })
}

/// The change of level across a pixel, in two pictures.
struct Edge {
    x: i32,
    y: i32,
    before: i32,
    now: i32,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(text: &str, y: i32) -> TextLine {
        TextLine {
            text: text.into(),
            confidence: 0.99,
            area: Rect { x: 100, y, width: 400, height: 40 },
            columns: Vec::new(),
        }
    }

    #[test]
    fn a_wrapped_subtitle_is_found_and_a_title_that_quotes_it_is_not() {
        let lines = [line("Write your script", 40), line("write your script", 640), line("Then you can", 598)];
        let zone = Rect { x: 0, y: 590, width: 1280, height: 100 };
        let drawn = locate(&lines, "Then you can write your script.", Some(zone)).unwrap();
        assert_eq!(drawn.text(), "Then you can write your script");
        assert!(!drawn.holds(&lines[0]));
    }

    #[test]
    fn a_title_that_quotes_the_subtitle_from_just_above_is_no_part_of_it() {
        let lines = [line("Write your script", 550), line("WRITE YOUR", 600)];
        let zone = Rect { x: 0, y: 590, width: 1280, height: 100 };
        assert_eq!(locate(&lines, "write your", Some(zone)).unwrap().text(), "WRITE YOUR");
    }

    #[test]
    fn other_words_are_not_the_cue() {
        assert!(locate(&[line("Summer sale ends soon", 600)], "The train leaves at noon.", None).is_none());
    }
}
