//! Runs the rules again over the audits that `accuracy` has kept.

use frameaudit_accuracy::audits::{self, Audit};
use frameaudit_accuracy::grading::Grade;
use frameaudit_accuracy::labels::read_json;
use frameaudit_accuracy::{sweep, table};
use frameaudit_probes::Probe;
use std::path::Path;

fn grade(folder: &String) -> anyhow::Result<()> {
    let audits = audits::in_folder(Path::new(folder))?;
    let mut films = Vec::new();
    for audit in &audits {
        let verdict = audit.verdict();
        audit.rewrite(&verdict, Path::new(folder))?;
        films.push((&audit.label, Grade::of(&verdict, &audit.label)));
    }
    println!("{}\n{}\n{folder}: {}", table::entries(&films), table::by_rule(&films), table::summary(&films));
    Ok(())
}

fn main() -> anyhow::Result<()> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [option, probes, folders @ ..] if option == "--sweep" => {
            let mut all: Vec<Audit> = Vec::new();
            for folder in folders {
                all.extend(audits::in_folder(Path::new(folder))?);
            }
            sweep::print(&read_json::<Vec<Probe>>(Path::new(probes))?, &all)
        }
        [] => anyhow::bail!("usage: replay [--sweep PROBES] FOLDER…"),
        folders => folders.iter().try_for_each(grade),
    }
}
