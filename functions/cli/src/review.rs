//! What a team holds a verdict against: its pass mark, the findings that it has accepted, the render that it has
//! approved, and the last render.

use crate::{approvals, config, scripts};
use anyhow::Context;
use clap::Args;
use frameaudit_core::differences::Render;
use frameaudit_core::document::{Document, DocumentError};
use frameaudit_core::language::Language;
use frameaudit_core::policy::Policy;
use frameaudit_core::rule::Rule;
use frameaudit_core::verdict::approval::gate;
use frameaudit_core::verdict::changes::Baseline;
use frameaudit_core::verdict::{Verdict, acceptance};
use frameaudit_engine::approval;
use frameaudit_engine::config::{Accepted, Config, Film, Terms, path_from};
use frameaudit_engine::local::film_link;
use frameaudit_engine::report::{self, Entry, Paths, Surroundings};
use frameaudit_engine::store::write_atomically;
use std::path::{Path, PathBuf};

#[derive(Args, Default)]
#[command(next_help_heading = "Verdict")]
pub struct ReviewOptions {
    /// Fail a film that scores less than this [default: 80]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=100))]
    fail_under: Option<u32>,
    /// Exit 3 if nothing failed but one of these rules was not checked for the whole film
    #[arg(long, value_name = "RULE,...", value_delimiter = ',')]
    require: Vec<Rule>,
    /// Compare with the results in this folder [default: those that --out holds from the last render]
    #[arg(long, value_name = "DIR")]
    baseline: Option<PathBuf>,
    /// Fail a film only for findings that its last render did not have
    #[arg(long)]
    fail_on_new: bool,
    /// The approval to compare with, or a folder of them [default: frameaudit-approved/ beside the config]
    #[arg(long, value_name = "FILE")]
    approved: Option<PathBuf>,
    /// Fail a film that differs from its approved render
    #[arg(long)]
    fail_on_change: bool,
    /// Of findings and reports: en, fr, de or es
    #[arg(long, value_name = "CODE")]
    language: Option<Language>,
    /// Also write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write a summary in Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
}

pub struct Review {
    config: Config,
    accepted: Accepted,
    options: ReviewOptions,
}

/// Where one film's results go: into `out` itself, or into a folder of its own under an index there.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    pub out: &'a Path,
    pub folder: Option<&'a str>,
}

impl Destination<'_> {
    fn within(&self, root: &Path) -> PathBuf {
        self.folder.map_or(root.to_owned(), |folder| root.join(folder))
    }

    pub fn path(&self) -> PathBuf {
        self.within(self.out)
    }
}

/// With `/` between its parts, as a config writes a path.
pub fn whole_path(path: &Path) -> String {
    let path = Path::new(".").join(path);
    // A film may be a link, and goes by its own name.
    let whole = match path.parent().zip(path.file_name()).filter(|_| !path.is_dir()) {
        Some((folder, name)) => folder.canonicalize().map(|folder| folder.join(name)),
        None => path.canonicalize(),
    };
    whole.unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A film in S3 goes by its address, and not by where it was downloaded.
fn address_of(entry: Option<&Film>) -> Option<&str> {
    entry.map(|entry| entry.path.as_str()).filter(|path| path.starts_with("s3://"))
}

impl ReviewOptions {
    pub fn over(self, config: &Config) -> anyhow::Result<Review> {
        for path in self.baseline.iter().chain(&self.approved) {
            path.metadata().with_context(|| path.display().to_string())?;
        }
        let mut accepted = config::read_accepted(&config.folder)?;
        accepted.folder = whole_path(&config.folder);
        Ok(Review { accepted, config: config.clone(), options: self })
    }
}

impl Review {
    fn policy(&self, entry: Option<&Film>) -> Policy {
        let mut policy = self.config.policy(entry);
        policy.fail_under = self.options.fail_under.unwrap_or(policy.fail_under);
        policy.language = self.options.language.unwrap_or(policy.language);
        policy.require.extend(&self.options.require);
        policy
    }

    pub fn language(&self) -> Language {
        self.policy(None).language
    }

    /// For the film at `path`, whose verdict calls it `name`. Without `entry`, the config's entry for that path counts.
    pub fn terms_as(&self, path: &Path, name: &str, entry: Option<&Film>) -> Terms {
        let (path, root) = (whole_path(path), whole_path(&self.config.folder) + "/");
        let entry = entry.or_else(|| self.config.film_at(path.strip_prefix(&root).unwrap_or(&path)));
        Terms {
            policy: self.policy(entry),
            accepted: self.accepted.of_film(address_of(entry).unwrap_or(&path), name),
            fail_on_new: self.options.fail_on_new || self.config.fail_on_new,
            fail_on_change: self.options.fail_on_change || self.config.fail_on_change,
        }
    }

    pub fn terms(&self, path: &Path, entry: Option<&Film>) -> Terms {
        self.terms_as(path, &scripts::file_name(path), entry)
    }

    /// What an accepted finding will know the film by.
    pub fn film_path(&self, path: &Path, entry: Option<&Film>) -> String {
        address_of(entry).map_or_else(|| path_from(&self.accepted.folder, &whole_path(path)), str::to_owned)
    }

    /// `film` is as [`Review::film_path`] gives it.
    fn approval_path(&self, film: &str) -> PathBuf {
        match &self.options.approved {
            Some(folder) if folder.is_dir() => folder.join(approval::name_of(film)),
            Some(file) => file.clone(),
            None => self.config.folder.join(approval::FOLDER).join(approval::name_of(film)),
        }
    }

    /// `None` for a film that has never been approved.
    pub fn approved(&self, path: &Path, entry: Option<&Film>) -> anyhow::Result<Option<Render>> {
        let path = self.approval_path(&self.film_path(path, entry));
        path.exists().then(|| approvals::read(&path)).transpose()
    }

    /// The verdict that the film of this `name` is compared with.
    fn last_verdict(&self, name: &str, to: Destination) -> Result<Option<Verdict>, DocumentError> {
        let named = self.options.baseline.as_deref();
        let path = match named {
            Some(file) if file.is_file() => file.to_owned(),
            _ => to.within(named.unwrap_or(to.out)).join("verdict.json"),
        };
        let last = std::fs::read(&path).ok().map(|json| Verdict::from_json(&json)).transpose()?;
        // One folder may be used for one film after another.
        Ok(last.filter(|last| named.is_some() || last.film.name == name))
    }

    pub fn had_voice(&self, name: &str, to: Destination) -> bool {
        self.last_verdict(name, to).ok().flatten().is_some_and(|last| last.promises_voice())
    }

    pub fn apply(&self, verdict: &mut Verdict, terms: &Terms, to: Destination) {
        acceptance::apply(verdict, &terms.accepted);
        verdict.fail_on_new = terms.fail_on_new;
        gate(verdict, terms.fail_on_change);
        let baseline = match self.last_verdict(&verdict.film.name, to) {
            Ok(Some(last)) if self.options.baseline.is_some() => Baseline::carried_on_from(&last),
            Ok(Some(last)) => Baseline::after(&last, verdict),
            Ok(None) => return,
            Err(error) => {
                return verdict.warnings.push(format!("there is no comparison with the last verdict: {error}"));
            }
        };
        baseline.mark(verdict, terms.fail_on_new);
    }

    /// The folder of results must exist.
    pub fn surroundings(&self, film: &Path, entry: Option<&Film>, to: Destination) -> Surroundings {
        let config = whole_path(&self.config.folder);
        let approval = self.approval_path(&self.film_path(film, entry));
        let approval = std::path::absolute(&approval).unwrap_or(approval).to_string_lossy().into_owned();
        Surroundings {
            film: film_link(film, &to.path()),
            index: to.folder.map(|_| "../index.html".into()),
            paths: Some(Paths { audit: whole_path(&to.path()), config, approval }),
            stack_audit: None,
        }
    }

    pub fn write_for_ci(&self, entries: &[Entry]) -> anyhow::Result<()> {
        let junit = self.options.junit.iter().map(|path| (path, report::junit(entries)));
        let markdown = self.options.markdown.iter().map(|path| (path, report::markdown(entries, self.language())));
        for (path, text) in junit.chain(markdown) {
            // A CI system may name a file that it has open, or a device.
            let written =
                if path.exists() { std::fs::write(path, text) } else { write_atomically(path, text.as_bytes()) };
            written.with_context(|| path.display().to_string())?;
        }
        Ok(())
    }
}
