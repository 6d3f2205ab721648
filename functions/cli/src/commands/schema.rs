use crate::terminal;
use clap::ValueEnum;
use frameaudit_core::script::Script;
use frameaudit_core::verdict::Verdict;
use frameaudit_engine::config::Config;
use schemars::schema_for;

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Script,
    Verdict,
    Config,
}

pub fn run(format: Format) -> anyhow::Result<u8> {
    let schema = match format {
        Format::Script => schema_for!(Script),
        Format::Verdict => schema_for!(Verdict),
        Format::Config => schema_for!(Config),
    };
    terminal::print_json(format!("{:#}\n", schema.as_value()).as_bytes())?;
    Ok(0)
}
