//! One real call by the deployment's judge, made with a scorer's own role and key.

use super::{Job, JudgeChoice, Lane, Service, Step, Worker, keys};
use crate::judge::{FrameQuestion, Judge};
use crate::meter::{Meter, token};
use crate::picture::{self, Picture};
use crate::stages::StageError;
use crate::store::{Store, StoreError};
use frameaudit_core::document::Document;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Trial {
    version: u32,
    pub error: Option<String>,
}

impl Document for Trial {
    const KIND: &'static str = "trial of a judge";
}

impl Trial {
    /// Its id, and the job to send.
    pub fn start() -> (String, Job) {
        let id = token();
        (id.clone(), Job::new(Lane::Live, Step::TryJudge { trial: id }))
    }

    /// `None` until a scorer has made it.
    pub async fn result(store: &dyn Store, id: &str) -> Result<Option<Trial>, StoreError> {
        store.load(&keys::trial(id)).await
    }
}

impl Service {
    pub(super) async fn try_judge(&self, id: &str, worker: &dyn Worker) -> Result<(), StageError> {
        let trial = Trial { version: Trial::VERSION, error: self.call_judge(worker).await.err() };
        self.store.create(&keys::trial(id), trial.to_json().into()).await?;
        Ok(())
    }

    async fn call_judge(&self, worker: &dyn Worker) -> Result<(), String> {
        let (jpeg, meter) = (picture::encode(&Picture::new(640, 360)), Meter::default());
        let outcome = match &self.defaults.judge {
            JudgeChoice::None => Ok(()),
            JudgeChoice::Hosted(settings) => self.host.hosted(settings)?.try_blank_frame(&jpeg, &meter).await,
            JudgeChoice::Embedded => {
                let narration = "A dark night.".to_owned();
                let question = FrameQuestion { jpeg: jpeg.into(), narration, leads: true, ..FrameQuestion::default() };
                worker.embedded_judge().await?.judge_frame(question, &meter).await.map(drop)
            }
        };
        outcome.map_err(|error| error.to_string())
    }
}

#[test]
fn stored_samples_open_whole() {
    crate::samples::opens_whole::<Trial>("trial");
}
