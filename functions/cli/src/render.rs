//! Has a film rendered again, and waits until it is there.

use crate::place::Place;
use crate::{settings, terminal};
use anyhow::{Context, bail, ensure};
use frameaudit_core::words::{printable, shortened, single_spaced};
use frameaudit_engine::config::{Film, RenderRequest};
use frameaudit_engine::{extraction, http};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

const USUAL_LIMIT_SECONDS: f64 = 1800.0;
/// A film that another machine writes is taken as finished once it has not changed for this long.
const QUIET: Duration = Duration::from_secs(2);
/// Of a failed command's output.
const TAIL_BYTES: i64 = 600;

/// Runs the entry's command or request. `place` is where its one film appears, unless it is a glob.
pub async fn render(film: &Film, place: Option<&Place>, folder: &Path) -> anyhow::Result<()> {
    terminal::message(&format!("Rendering {}", film.label()));
    let before = match place {
        Some(place) => place.stamp().await?,
        None => None,
    };
    let work = async {
        if let Some(command) = &film.render {
            run(command, folder).await?;
        }
        if let Some(request) = &film.request {
            send(request).await?;
        }
        match place {
            Some(place) if film.request.is_some() || !matches!(place, Place::File(_)) => appears(place, &before).await,
            _ => Ok(()),
        }
    };
    let seconds = film.timeout.map_or(USUAL_LIMIT_SECONDS, |limit| limit.seconds());
    let limited = tokio::time::timeout(Duration::from_secs_f64(seconds), work).await;
    limited.ok().with_context(|| format!("the render gave no new {} within its timeout of {seconds} s", film.path))?
}

/// Fails unless the film at `path` was written anew since it had the stamp `before`: a stale file is never audited as new.
pub async fn require_new(place: &Place, path: &str, before: Option<&String>) -> anyhow::Result<()> {
    let after = place.stamp().await?;
    ensure!(after.is_some(), "the render succeeded, but there is no {path}");
    ensure!(after.as_ref() != before, "the render succeeded, but did not change {path}, so it was not audited");
    Ok(())
}

async fn appears(place: &Place, before: &Option<String>) -> anyhow::Result<()> {
    let mut last = before.clone();
    loop {
        tokio::time::sleep(QUIET).await;
        let now = place.stamp().await?;
        if now.is_some() && now != *before && now == last {
            match place {
                // An MP4 cannot be opened until its writer has finished.
                Place::File(path) if extraction::probe(path, &settings::tools()).await.is_err() => {}
                _ => return Ok(()),
            }
        }
        last = now;
    }
}

/// Ends a command and whatever it started, when its time is up or on Ctrl-C.
struct Group(Option<u32>);

impl Drop for Group {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(leader) = self.0.and_then(|id| rustix::process::Pid::from_raw(id as i32)) {
            // It may have ended by itself.
            let _ = rustix::process::kill_process_group(leader, rustix::process::Signal::KILL);
        }
    }
}

async fn run(words: &[String], folder: &Path) -> anyhow::Result<()> {
    let folder = Path::new(".").join(folder).canonicalize()?;
    let program = if words[0].contains('/') { folder.join(&words[0]) } else { words[0].clone().into() };
    // A file and not a pipe, which a process left in the background would hold open.
    let mut output = tempfile::tempfile()?;
    let mut command = tokio::process::Command::new(program);
    command
        .args(&words[1..])
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(output.try_clone()?)
        .kill_on_drop(true);
    #[cfg(unix)]
    command.process_group(0);
    let mut child = command.spawn().with_context(|| format!("{} cannot be run", words[0]))?;
    let mut group = Group(child.id());
    let status = child.wait().await?;
    group.0.take();
    if !status.success() {
        let mut tail = Vec::new();
        output.seek(SeekFrom::End(-TAIL_BYTES)).or_else(|_| output.seek(SeekFrom::Start(0)))?;
        output.read_to_end(&mut tail)?;
        bail!("{} failed ({status}): {}", words[0], single_spaced(&printable(&String::from_utf8_lossy(&tail))));
    }
    Ok(())
}

async fn send(RenderRequest { url, method, json, headers_from_env }: &RenderRequest) -> anyhow::Result<()> {
    let failed = |error| anyhow::anyhow!("the render request failed: {}", http::describe(error));
    // A redirect would carry the headers to another host.
    let client = http::client_without_redirects().map_err(anyhow::Error::msg)?;
    let mut request = client.request(method.as_deref().unwrap_or("POST").to_uppercase().parse()?, url);
    let mut secrets = Vec::new();
    for (header, variable) in headers_from_env {
        let value =
            settings::variable(variable).with_context(|| format!("the render request needs {variable} to be set"))?;
        secrets.extend(value.split(' ').next_back().map(str::to_owned));
        request = request.header(header, value);
    }
    let response = json.iter().fold(request, |request, json| request.json(json)).send().await.map_err(failed)?;
    let status = response.status();
    if !status.is_success() {
        let body = secrets
            .iter()
            .fold(response.text().await.unwrap_or_default(), |body, secret| body.replace(secret, "[redacted]"));
        bail!("the render request was answered {status}: {}", shortened(&single_spaced(&body), 300));
    }
    Ok(())
}
