//! Turns what a reader found into a timeline that the stages can trust.

use super::{Cue, ReadScript, Scene, Script, ScriptError, narration};
use crate::limits::MOST_FRAMES;
use crate::time::Time;
use crate::words::{printable, shortened};
use std::collections::HashSet;

/// No screen holds a longer subtitle, and comparing texts costs the product of their lengths.
const LONGEST_CUE_CHARACTERS: usize = 1000;
const MOST_WARNINGS: usize = 20;

pub(super) fn tidy(mut script: Script, mut warnings: Vec<String>) -> Result<ReadScript, ScriptError> {
    let cues = script.cues();
    if !cues.is_empty() && cues.iter().all(|cue| cue.start == cue.end) {
        return Err(ScriptError::Broken("every cue ends where it starts, so the script has no timing".into()));
    }
    tidy_scenes(&mut script.scenes)?;
    script.narration = narration::spoken(&script.narration);
    let mut skipped = Vec::new();
    for cues in script.scenes.iter_mut().map(|scene| &mut scene.subtitles).chain([&mut script.subtitles]) {
        tidy_cues(cues, &mut skipped);
    }
    if let Some(first) = skipped.first().filter(|_| script.is_empty()) {
        return Err(ScriptError::Broken(format!("{}; no cue could be read", printable(first))));
    }
    warnings.extend(skipped.iter().map(|cause| format!("{cause}; skipped")));
    if script.is_empty() {
        warnings.push("the script has no scenes and no cues".into());
    }
    if warnings.len() > MOST_WARNINGS {
        let more = warnings.split_off(MOST_WARNINGS).len();
        warnings.push(format!("and {more} more warnings"));
    }
    Ok(ReadScript { script, warnings: warnings.iter().map(|warning| printable(warning)).collect() })
}

fn tidy_scenes(scenes: &mut [Scene]) -> Result<(), ScriptError> {
    if scenes.len() > MOST_FRAMES {
        return Err(ScriptError::Broken(format!("{} scenes are more than the limit of {MOST_FRAMES}", scenes.len())));
    }
    scenes.sort_by_key(|scene| scene.start);
    let mut taken = HashSet::new();
    for (scene, number) in scenes.iter_mut().zip(1..) {
        scene.narration = narration::without_ssml(&scene.narration);
        if scene.id.trim().is_empty() {
            scene.id = format!("scene-{number}");
        }
        while !taken.insert(scene.id.clone()) {
            scene.id = format!("{}-{number}", scene.id);
        }
        if scene.end <= scene.start || scene.end <= Time::ZERO {
            let (id, start, end) = (shortened(&scene.id, 60), scene.start.seconds(), scene.end.seconds());
            return Err(ScriptError::Broken(format!(
                "scene `{id}` runs from {start} s to {end} s, but it must end after it starts"
            )));
        }
    }
    Ok(())
}

fn tidy_cues(cues: &mut Vec<Cue>, skipped: &mut Vec<String>) {
    cues.retain(|cue| {
        let fault = match cue.text.chars().count() {
            _ if cue.text.trim().is_empty() => return false,
            _ if cue.end <= cue.start => "is never on screen",
            length if length > LONGEST_CUE_CHARACTERS => "is too long for a subtitle",
            _ => return true,
        };
        skipped.push(format!("the cue at {} (“{}”) {fault}", cue.start, shortened(&cue.text, 30)));
        false
    });
    cues.sort_by_key(|cue| (cue.start, cue.end));
    // Styled files draw one line several times over, in layers.
    cues.dedup_by(|a, b| a.span() == b.span() && a.text == b.text);
}
