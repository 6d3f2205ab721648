//! The fallback OCR, for machines that cannot get the OCR weights. It misses most subtitles drawn over pictures.

use frameaudit_core::picture::rect::Rect;
use frameaudit_core::picture::yuv::Yuv;
use frameaudit_core::text::{Ocr, Reading};
use frameaudit_engine::track_models::OcrModel;
use std::collections::BTreeMap;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const TIME_LIMIT: Duration = Duration::from_secs(60);
/// Percent. Below it, words are mostly texture.
const SURE_WORD: f32 = 70.0;

pub(crate) struct Tesseract;

impl Tesseract {
    pub(crate) fn if_installed() -> Option<Tesseract> {
        let status = Command::new("tesseract").arg("--version").stdout(Stdio::null()).stderr(Stdio::null()).status();
        status.is_ok_and(|status| status.success()).then_some(Tesseract)
    }
}

#[derive(Clone)]
struct TextLine {
    text: String,
    confidence: f32,
    area: Rect,
}

impl Ocr for Tesseract {
    fn find(&self, frame: &Yuv, area: Rect, _scale: f32) -> Result<Vec<Rect>, String> {
        let with_margin = |line: TextLine| line.area.grown(line.area.height / 4, line.area.height / 4);
        Ok(lines_within(frame, area)?.into_iter().map(with_margin).collect())
    }

    fn read(&self, frame: &Yuv, area: Rect) -> Result<Reading, String> {
        let widest = lines_within(frame, area)?.into_iter().max_by_key(|line| line.area.width);
        Ok(widest
            .map(|TextLine { text, confidence, .. }| Reading { text, confidence, ..Reading::default() })
            .unwrap_or_default())
    }
}

impl OcrModel for Tesseract {
    fn is_weak(&self) -> bool {
        true
    }

    fn weights(&self) -> BTreeMap<String, String> {
        BTreeMap::new()
    }
}

fn lines_within(frame: &Yuv, area: Rect) -> Result<Vec<TextLine>, String> {
    let area = area.intersection(frame.bounds());
    let part = frame.reduced(area, 1);
    // Its own threshold suits paper. Most subtitles are the brightest thing in their frame, so try that too.
    let bright_ink: Vec<u8> = part.luma().iter().map(|&level| if level > 190 { 0 } else { 255 }).collect();
    let mut lines: Vec<TextLine> = Vec::new();
    for pixels in [&bright_ink, part.luma()].into_iter().filter(|pixels| !pixels.is_empty()) {
        let table = run(part.width, part.height, pixels).map_err(|error| format!("tesseract: {error}"))?;
        for line in lines_in(&table) {
            let line = TextLine { area: line.area.moved(area.x, area.y), ..line };
            if !lines.iter().any(|known| known.area.touches(line.area)) {
                lines.push(line);
            }
        }
    }
    Ok(lines)
}

fn run(width: usize, height: usize, pixels: &[u8]) -> io::Result<String> {
    let (mut input, mut output) = (tempfile::tempfile()?, tempfile::tempfile()?);
    writeln!(input, "P5 {width} {height} 255")?;
    input.write_all(pixels)?;
    input.rewind()?;
    let mut command = Command::new("tesseract");
    command.args(["stdin", "stdout", "--psm", "11", "tsv"]).env("OMP_THREAD_LIMIT", "1");
    let mut child = command.stdin(input).stdout(output.try_clone()?).stderr(Stdio::null()).spawn()?;
    let started = Instant::now();
    while child.try_wait()?.is_none() && started.elapsed() < TIME_LIMIT {
        std::thread::sleep(Duration::from_millis(10));
    }
    child.kill()?;
    let status = child.wait()?;
    if !status.success() {
        return Err(io::Error::other(format!("it ended with {status}")));
    }
    let mut table = String::new();
    output.rewind()?;
    output.read_to_string(&mut table)?;
    Ok(table)
}

/// The table has a row for each word: level, page, block, paragraph, line, word, box, confidence, text.
fn lines_in(table: &str) -> Vec<TextLine> {
    let word = |row: &'_ str| {
        let fields: Vec<&str> = row.split('\t').collect();
        let [_, _, block, paragraph, line, _, x, y, width, height, confidence, text] = fields[..] else { return None };
        let area =
            Rect { x: x.parse().ok()?, y: y.parse().ok()?, width: width.parse().ok()?, height: height.parse().ok()? };
        let confidence =
            confidence.parse::<f32>().ok().filter(|&percent| percent >= SURE_WORD && !text.trim().is_empty())? / 100.0;
        Some((format!("{block}.{paragraph}.{line}"), TextLine { text: text.to_owned(), confidence, area }))
    };
    let words: Vec<(String, TextLine)> = table.lines().filter_map(word).collect();
    let joined = |line: TextLine, word: TextLine| TextLine {
        text: format!("{} {}", line.text, word.text),
        confidence: line.confidence.min(word.confidence),
        area: line.area.union(word.area),
    };
    words
        .chunk_by(|a, b| a.0 == b.0)
        .filter_map(|line| line.iter().map(|(_, word)| word.clone()).reduce(joined))
        .collect()
}
