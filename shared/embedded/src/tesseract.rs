//! The fallback reader, for machines that cannot get the OCR weights. It misses most subtitles drawn over pictures.

use frameaudit_core::observation::TextLine;
use frameaudit_core::rect::Rect;
use frameaudit_engine::judge::TextReader;
use frameaudit_engine::picture::{self, Picture};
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

impl TextReader for Tesseract {
    fn read(&self, picture: &Picture, area: Rect, _focus: Option<Rect>) -> Result<Vec<TextLine>, String> {
        let area = area.intersection(picture::bounds(picture));
        let luma = picture::luma(&picture::crop(picture, area));
        // Its own threshold suits paper. Most subtitles are the brightest thing in their frame, so try that too.
        let bright_ink: Vec<u8> = luma.pixels.iter().map(|&level| if level > 200 { 0 } else { 255 }).collect();
        let mut lines: Vec<TextLine> = Vec::new();
        for pixels in [&bright_ink, &luma.pixels] {
            let table = run(luma.width, luma.height, pixels).map_err(|error| format!("tesseract: {error}"))?;
            for line in lines_in(&table) {
                let line = TextLine { area: line.area.moved(area.x, area.y), ..line };
                if !lines.iter().any(|known| known.area.touches(line.area)) {
                    lines.push(line);
                }
            }
        }
        Ok(lines)
    }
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
        Some((
            format!("{block}.{paragraph}.{line}"),
            TextLine { text: text.to_owned(), confidence, area, ..TextLine::default() },
        ))
    };
    let words: Vec<(String, TextLine)> = table.lines().filter_map(word).collect();
    let joined = |line: TextLine, word: TextLine| TextLine {
        text: format!("{} {}", line.text, word.text),
        confidence: line.confidence.min(word.confidence),
        area: line.area.union(word.area),
        ..line
    };
    words
        .chunk_by(|a, b| a.0 == b.0)
        .filter_map(|line| line.iter().map(|(_, word)| word.clone()).reduce(joined))
        .collect()
}
