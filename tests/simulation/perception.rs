//! Stored frames are used again only while nothing would be perceived in another way.

use crate::bulk::{PLENTY, ended, raise, start, stock};
use crate::teams::{audited, reaudited};
use crate::world::calmly;
use frameaudit_core::cost::money::Money;
use frameaudit_core::judging::manifest::Manifest;
use frameaudit_engine::store::Store;
use serde_json::json;

#[test]
fn a_reaudit_extracts_again_once_a_missing_model_is_there() {
    calmly(async |world| {
        world.books().lacks_models = true;
        audited(world, "film.mp4", "A 2").await;
        for (number, (lacks_models, decodes)) in [(true, 1), (false, 2), (false, 2)].into_iter().enumerate() {
            world.books().lacks_models = lacks_models;
            reaudited(world, json!({"film": "film.mp4", "policy": {"fail_under": number}})).await;
            assert_eq!(world.books().decodes, decodes);
        }
    });
}

#[test]
fn a_reaudit_extracts_again_what_an_earlier_perception_made() {
    calmly(async |world| {
        audited(world, "film.mp4", "A 2").await;
        let key = world.keys("stills/").await.into_iter().find(|key| key.ends_with("manifest.json")).unwrap();
        let mut manifest: Manifest = world.load(&key).await.unwrap();
        manifest.perception -= 1;
        world.store.delete(&key).await.unwrap();
        world.store.create(&key, json!(manifest).to_string().into()).await.unwrap();
        let audit = reaudited(world, json!({"film": "film.mp4"})).await;
        assert_eq!((&audit["verdict"]["status"], world.books().decodes), (&json!("complete"), 2));
    });
}

#[test]
fn a_job_that_goes_on_from_its_cap_uses_a_model_that_has_come_since() {
    calmly(async |world| {
        world.books().lacks_models = true;
        stock(world, 3, "A 2");
        let job = start(world, Money::ZERO, json!({})).await;
        let stopped = ended(world, &job).await.progress;
        world.books().lacks_models = false;
        let done = raise(world, &job, PLENTY).await.progress;
        assert_eq!((done.audited, done.frames, done.worst_case_usd), (3, 6, stopped.worst_case_usd));
        assert_eq!(world.books().decodes, 6);
    });
}
