//! The options that choose a judge, and making that judge ready.

use crate::request_extras::RequestExtras;
use crate::{progress, settings, terminal};
use anyhow::{Context, bail};
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use frameaudit_aws::Signer;
use frameaudit_core::cost::money::Price;
use frameaudit_core::time::Time;
use frameaudit_embedded::weights::{FOR_DOUBTS, FOR_PICTURES, FOR_TEXT, FOR_VOICE, Models, Weights, WeightsError};
use frameaudit_embedded::{EmbeddedJudge, Memo, load_track_models};
use frameaudit_engine::config::Config;
use frameaudit_engine::hosted::{Api, HostedJudge, HttpTransport, JudgeName, Prompts, Settings, key_authoriser};
use frameaudit_engine::judge::{Judge, NoJudge};
use frameaudit_engine::store::FileStore;
use frameaudit_engine::track_models::{OnDemand, TrackModels};
use secrecy::SecretString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

#[derive(Args, Clone)]
#[command(next_help_heading = "Judge")]
pub struct JudgeOptions {
    /// Who looks at the frames [default: embedded]
    #[arg(long, value_parser = judge_names())]
    judge: Option<JudgeName>,
    /// A hosted judge's model [default: a current low-cost one]
    #[arg(long, value_name = "ID")]
    model: Option<String>,
    /// A hosted judge's address, such as http://localhost:11434/v1 for Ollama
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// Time limit for one call [default: 60; 240 for Bedrock and local servers; 900 with --flex]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Time>,
    /// Dollars per million input and output tokens [default: from a built-in table]
    #[arg(long, value_name = "IN/OUT")]
    price: Option<Price>,
    /// A folder of prompts that replace the built-in ones of the same name
    #[arg(long, value_name = "DIR")]
    prompts: Option<PathBuf>,
    /// Frames judged at once [default: 8 calls; 1 to a local model; one frame for each core up to 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    concurrency: Option<u16>,
    /// Ignore cached answers
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    extras: RequestExtras,
    #[arg(skip)]
    pub flex: bool,
}

pub fn seconds(text: &str) -> Result<Time, String> {
    text.parse()
        .ok()
        .and_then(Time::from_seconds)
        .filter(|time| *time > Time::ZERO)
        .ok_or("give a positive number of seconds".into())
}

fn judge_names() -> impl TypedValueParser<Value = JudgeName> {
    let names = JudgeName::choices().map(|(name, about)| PossibleValue::new(name).help(about));
    PossibleValuesParser::new(names).try_map(|name| name.parse::<JudgeName>())
}

pub struct ReadyJudge {
    pub judge: Arc<dyn Judge>,
    /// The same judge, if it is a hosted one.
    pub hosted: Option<HostedJudge>,
    pub track_models: TrackModels,
    /// Frames to judge at once.
    pub concurrency: usize,
}

impl ReadyJudge {
    /// A hosted judge's `concurrency` is what its provider will bear, for all films together.
    pub fn films_at_once(&self) -> usize {
        if self.hosted.is_some() { 1 } else { self.concurrency }
    }
}

impl JudgeOptions {
    /// The config's settings fill in what the command line leaves out, unless they are for another judge.
    pub fn over(self, config: &Config) -> anyhow::Result<JudgeOptions> {
        if self.judge.is_some_and(|chosen| chosen != config.judge.unwrap_or_default()) {
            return Ok(self);
        }
        let price = config
            .price
            .as_deref()
            .map(str::parse)
            .transpose()
            .map_err(|cause| anyhow::anyhow!("the config's price: {cause}"))?;
        Ok(JudgeOptions {
            judge: config.judge,
            price: self.price.or(price.filter(|_| self.model.is_none())),
            model: self.model.or(config.model.clone()),
            base_url: self.base_url.or(config.base_url.clone()),
            timeout: self.timeout.or(config.timeout),
            prompts: self.prompts.or(config.prompts.as_ref().map(|folder| config.folder.join(folder))),
            extras: self.extras.over(config),
            ..self
        })
    }

    pub async fn prepare(&self) -> anyhow::Result<ReadyJudge> {
        // Each frame that the embedded judge has in work holds about 100 MB.
        let cores = std::thread::available_parallelism().map_or(1, usize::from).min(4);
        let hosted = match self.judge.and_then(JudgeName::api) {
            Some(api) => Some(self.hosted(api).await?),
            None => None,
        };
        let kind = self.judge.unwrap_or_default();
        let (judge, usual): (Arc<dyn Judge>, _) = match (kind, &hosted) {
            (_, Some(hosted)) => (Arc::new(hosted.clone()), hosted.settings.calls_at_once()),
            _ if self.flex => bail!("--flex is for --judge openai"),
            _ if self.model.is_some()
                || self.base_url.is_some()
                || self.prompts.is_some()
                || !self.extras.is_empty() =>
            {
                bail!(
                    "--model, --base-url, --prompts, request options and headers are for a hosted judge: add --judge anthropic, openai or bedrock"
                )
            }
            (JudgeName::None, _) => (Arc::new(NoJudge), cores),
            _ => (Arc::new(self.embedded().await?), cores),
        };
        let track_models = if kind == JudgeName::None { TrackModels::default() } else { self.track_models().await? };
        Ok(ReadyJudge { judge, hosted, track_models, concurrency: self.concurrency.map_or(usual, usize::from) })
    }

    async fn hosted(&self, api: Api) -> anyhow::Result<HostedJudge> {
        let variable = api.key_variable();
        let key = settings::variable(variable).map(SecretString::from);
        let aws = if api == Api::Bedrock { Some(frameaudit_aws::config().await) } else { None };
        let authoriser = match (&aws, key) {
            (Some(aws), None) => Arc::new(Signer::new(aws, "bedrock")),
            (None, None) if self.base_url.is_none() => bail!("the {} judge needs a key: set {variable}", api.name()),
            (_, key) => key_authoriser(api, key),
        };
        let base_url = self
            .base_url
            .clone()
            .unwrap_or_else(|| api.default_base_url(aws.as_ref().map_or("", frameaudit_aws::region)));
        let usual = Settings::new(api, self.model.as_deref(), &base_url).map_err(anyhow::Error::msg)?;
        let prompts = self.prompts.as_deref().map(read_prompts).transpose()?.unwrap_or_default();
        let mut settings = Settings { price: self.price.or(usual.price), prompts, fresh: self.fresh, ..usual };
        if self.flex {
            settings.use_flex_tier().map_err(anyhow::Error::msg)?;
        }
        settings.timeout = self.timeout.unwrap_or(settings.timeout);
        settings.add_options(self.extras.options()).map_err(anyhow::Error::msg)?;
        let headers = self.extras.headers()?;
        let transport = HttpTransport::new(api, authoriser).and_then(|transport| transport.with_headers(headers));
        let cache = settings::cache_folder().map(|folder| Arc::new(FileStore::new(folder)) as _);
        Ok(HostedJudge::new(settings, Arc::new(transport.map_err(anyhow::Error::msg)?), cache))
    }

    fn memo(&self) -> Memo {
        Memo { folder: settings::cache_folder(), fresh: self.fresh }
    }

    async fn track_models(&self) -> anyhow::Result<TrackModels> {
        let (models, memo) = (settings::models()?, self.memo());
        fetch_for_senses(&models).await;
        let folder = models.clone();
        let load = move || load_track_models(&folder, &memo, "frameaudit models fetch");
        let loaded = tokio::task::spawn_blocking(load).await??;
        Ok(TrackModels {
            second_recogniser: loaded.second_recogniser.clone().map(|load| fetching_first(load, models)),
            ..loaded
        })
    }

    async fn embedded(&self) -> anyhow::Result<EmbeddedJudge> {
        let models = settings::models()?;
        fetch_for_judge(&models).await?;
        let memo = self.memo();
        Ok(tokio::task::spawn_blocking(move || EmbeddedJudge::load(&models, &memo)).await??)
    }
}

pub async fn fetch_for_judge(models: &Models) -> anyhow::Result<()> {
    fetch(&FOR_PICTURES, models).await.context("the embedded judge has no weights (`--judge none` needs none)")
}

/// Without them an audit goes on, and lists what it could not check.
pub async fn fetch_for_senses(models: &Models) {
    for files in [FOR_TEXT, FOR_VOICE] {
        if let Err(error) = fetch(&files, models).await {
            terminal::message(&error.to_string());
        }
    }
}

/// Most films leave no word in doubt, so the model for those is downloaded by the first that does.
fn fetching_first(load: OnDemand, models: Models) -> OnDemand {
    let (runtime, fetched) = (tokio::runtime::Handle::current(), OnceLock::new());
    Arc::new(move || {
        fetched.get_or_init(|| {
            runtime.block_on(fetch(&FOR_DOUBTS, &models)).map_err(|error| terminal::message(&error.to_string()))
        });
        load()
    })
}

/// Downloads whichever of `files` the folder lacks.
pub async fn fetch(files: &[&Weights], models: &Models) -> Result<(), WeightsError> {
    for weights in files.iter().filter(|weights| models.lacks(weights)) {
        let bar = progress::download(&weights.name(), weights.bytes);
        settings::hub().fetch(weights, models, |bytes| bar.set_position(bytes)).await?;
    }
    Ok(())
}

pub fn read_prompts(folder: &Path) -> anyhow::Result<Prompts> {
    let mut prompts = Prompts::default();
    let mut replaced = 0;
    for entry in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md")) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let text = fs::read(&path).map_err(|error| error.to_string());
            text.and_then(|text| prompts.replace(&name, terminal::decoded(&path, &text)))
                .map_err(|cause| anyhow::anyhow!("{}: {cause}", path.display()))?;
            replaced += 1;
        }
    }
    anyhow::ensure!(replaced > 0, "{}: it holds no prompt (a file such as frame.md)", folder.display());
    Ok(prompts)
}
