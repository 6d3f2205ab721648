//! Everything printed for people. Text from films, scripts and models is made printable here.

use anstyle::{AnsiColor, Style};
use frameaudit_core::language::Language;
use frameaudit_core::rule::Severity;
use frameaudit_core::script::{Decoded, decode_text};
use frameaudit_core::verdict::Verdict;
use frameaudit_core::words::printable;
use frameaudit_engine::report::{Entry, Unchecked};
use std::io::{self, Write};
use std::path::Path;

pub const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
const GREEN: Style = AnsiColor::Green.on_default().bold();

/// To standard error. If that is closed, there is nobody to tell.
pub fn message(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

/// The text of a file that people write, with a warning if its encoding is a guess.
pub fn decoded(path: &Path, bytes: &[u8]) -> String {
    let Decoded { text, warning } = decode_text(bytes);
    if let Some(warning) = warning {
        message(&format!("warning: {}: {warning}", path.display()));
    }
    text
}

/// To standard output, without colours unless it is a terminal.
pub fn print(text: impl AsRef<[u8]>) -> io::Result<()> {
    write(anstream::stdout(), text.as_ref())
}

/// To standard output, byte for byte.
pub fn print_json(json: &[u8]) -> io::Result<()> {
    write(io::stdout(), json)
}

/// A reader that has left, as `head` does, is no error.
fn write(mut out: impl Write, bytes: &[u8]) -> io::Result<()> {
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// `out` is the folder of its frames, if they are on this machine.
pub fn verdict(verdict: &Verdict, out: Option<&Path>) -> String {
    let passed = if verdict.is_partly_verified() { YELLOW } else { GREEN };
    let colour = [passed, RED, RED, YELLOW][usize::from(verdict.exit_code())];
    let score = verdict.score.map_or("no score".into(), |score| format!("score {score}"));
    let (name, result) = (printable(&verdict.film.name), verdict.result().to_uppercase());
    let mut lines = vec![
        format!("{BOLD}{name}{BOLD:#}: {colour}{result}, {score}{colour:#}"),
        printable(&verdict.reason_in(Language::En)),
    ];
    lines.extend(verdict.differences_in_words(Language::En));
    lines.extend(verdict.coverage.map(|coverage| coverage.in_words(Language::En)));
    lines.push(format!("{DIM}{}{DIM:#}", printable(&summary(verdict))));
    for (finding, number) in verdict.findings.iter().zip(1..) {
        let colour = match finding.severity {
            Severity::Error => RED,
            Severity::Warning => YELLOW,
            Severity::Note => DIM,
        };
        let images = finding.frames.iter().take(2).filter_map(|id| verdict.frame(id));
        let images: Vec<String> = images
            .map(|frame| out.map_or(frame.id.clone(), |out| printable(&out.join(&frame.image).display().to_string())))
            .collect();
        lines.push(format!(
            "\n  {number}. {colour}{}{colour:#} {BOLD}{}{BOLD:#} {}{}",
            finding.severity.name(),
            finding.rule.name(),
            finding.span(),
            finding.marks().map(|mark| format!(" ({mark})")).collect::<String>()
        ));
        lines.push(format!("    {}", printable(&finding.message)));
        lines.extend(finding.fix.iter().map(|fix| format!("    {}", printable(fix))));
        lines.push(format!("    {DIM}{}; {}; see {}{DIM:#}", finding.id, finding.seen_by(), images.join(", ")));
    }
    for difference in verdict.listed_differences() {
        lines.push(format!("\n  {BOLD}changed{BOLD:#} {} {}", difference.kind.name(), difference.span()));
        lines.push(format!("    {}", printable(&difference.in_words())));
    }
    lines.push(String::new());
    if let Some(changes) =
        verdict.changes.as_ref().filter(|changes| changes.gone().count() + verdict.defects().count() > 0)
    {
        lines.push(format!("  Since the last render. {}", changes.summary(Language::En)));
        lines.extend(
            changes.gone().map(|(label, defect)| format!("    {label}: {} {}", defect.rule.name(), defect.span())),
        );
    }
    for frame in &verdict.frames {
        lines.extend(frame.reason.iter().map(|reason| {
            format!("  {YELLOW}unjudged{YELLOW:#} {} at {}: {}", frame.id, frame.time, printable(reason))
        }));
    }
    lines.extend(verdict.warnings.iter().map(|warning| format!("  {YELLOW}remark{YELLOW:#} {}", printable(warning))));
    for group in Unchecked::of(verdict) {
        let rules: Vec<&str> = group.rules.iter().map(|rule| rule.name()).collect();
        lines.push(format!(
            "  {DIM}not checked: {} ({}{}){DIM:#}",
            rules.join(", "),
            printable(group.reason),
            group.stretches()
        ));
    }
    lines.join("\n") + "\n"
}

/// One film of a set, whose results are within `out`.
pub fn entry(entry: &Entry, out: &Path) -> String {
    let name = printable(&entry.name);
    match (&entry.verdict, &entry.error) {
        (Some(own), _) => format!("{BOLD}{name}{BOLD:#} · {}\n", verdict(own, Some(&out.join(&entry.folder)))),
        (None, error) => format!(
            "{BOLD}{name}{BOLD:#}: {RED}NO VERDICT{RED:#}\n  {}\n\n",
            printable(error.as_deref().unwrap_or_default())
        ),
    }
}

fn summary(verdict: &Verdict) -> String {
    let judged = verdict.frames.iter().filter(|frame| frame.score.is_some()).count();
    let mut parts = vec![
        format!("{} long", verdict.duration),
        format!("{judged} of {} sampled frames judged in {:.1} s", verdict.frames.len(), verdict.elapsed.seconds()),
        format!("judge: {}", verdict.provenance.judge),
        format!("script: {}", verdict.script.as_ref().map_or("none", |script| &script.name)),
    ];
    if verdict.usage.calls + verdict.usage.cached > 0 {
        parts.push(format!(
            "{} for {} tokens",
            verdict.usage.cost_in_words(Language::En),
            verdict.usage.input_tokens + verdict.usage.output_tokens
        ));
    }
    parts.join(" · ")
}
