//! A harmless edit of many groups is planned from their listing, each apart from its neighbours.

use crate::{
    cloud::Cloud,
    profiles::{self, Profile},
    world::*,
};
use nodeyard_engine::{
    Engine,
    creating::Seed,
    review::{Review, Wish},
};
use nodeyard_model::{Kind, plan::Manner, row::Row, run::Question};
use nodeyard_sandbox::Config;
use serde_json::json;
use std::sync::Arc;
use tempfile::TempDir;

/// One more than are read one by one.
const MANY: usize = 51;

struct Crowd {
    engine: Arc<Engine>,
    rows: Vec<Row>,
    cloud: Cloud,
    _dir: TempDir,
}

impl Crowd {
    async fn new(profile: Profile) -> Crowd {
        let dir = TempDir::new().unwrap();
        // Yandex Cloud's groups are shared between two accounts.
        let groups = Some(if profile.provider == "yandex" { 2 * MANY } else { MANY });
        let only = Some(profile.provider.into());
        let config =
            Config { groups, only, speed: 5000.0, ..Config::new(dir.path().join("cloud")) };
        let cloud = Cloud::start(config, &profile).await;
        // At the usual tempo, so that the listing stays fresh.
        let engine = Engine::open(&dir.path().join("data")).unwrap();
        engine.add_account(cloud.new_account(profile.account)).await.unwrap();
        engine.sync(None, false).await.unwrap();
        cloud.delete("requests").await;
        let rows = engine.rows("").unwrap();
        assert_eq!(rows.len(), MANY);
        Crowd { engine, rows, cloud, _dir: dir }
    }

    async fn review(&self, wish: Wish) -> Review {
        let errand = editing(self.rows.iter().map(|row| &row.reference), &[wish]);
        self.engine.review_errand(errand, Some(Manner::default())).await.unwrap()
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_harmless_edit_reads_no_group_and_is_still_checked_when_sent() {
    let crowd @ Crowd { engine, rows, cloud, .. } = &Crowd::new(profiles::yandex()).await;
    let review = crowd.review(set("labels", "a=b")).await;
    assert_eq!((review.plan.lanes().count(), cloud.requests(|_| true).await.len()), (MANY, 0));
    crowd.review(set("taints", "a=b:NoExecute")).await;
    assert!(cloud.requests_to("/nodes").await >= MANY);

    let canary = &rows[review.plan.stages[0].lanes[0].subject as usize];
    cloud.to(canary, "patch", json!({"nodeLabels": {"a": "theirs"}})).await;
    let run = engine.apply(&review.id, &typing(None)).unwrap().unwrap();
    let view =
        until("it asks", async || Some(engine.run(run).unwrap()).filter(|it| !it.driven)).await;
    assert!(
        matches!(question(&view), Question::Conflict { .. }) && cloud.writes().await.is_empty()
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_machine_that_a_neighbour_holds_is_still_refused() {
    let crowd = Crowd::new(profiles::bare_metal()).await;
    let [holder, neighbour] = [&crowd.rows[0], &crowd.rows[1]];
    assert_eq!(holder.cluster_ref, neighbour.cluster_ref);
    let pool = crowd.cloud.json(holder).await;
    let address = pool["nodePoolConfig"]["nodeConfigs"][0]["nodeIp"].as_str().unwrap();

    let review = crowd.review(set("machines", &format!("{address} rack=r9"))).await;
    let errors = &review.plan.subjects[1].assessment.errors;
    assert_mentions(errors, &format!("{address} is already in {}", holder.name));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_picker_that_it_fills_still_offers_what_only_a_neighbour_uses() {
    let crowd = Crowd::new(profiles::selectel()).await;
    // A custom flavor is never listed, and is known only from the groups that use it.
    let custom = ["000300001800", "000500002800"].map(|it| format!("6d1f0c3a-84b7-4e52-9a60-{it}"));
    for (row, flavor) in crowd.rows.iter().zip(&custom) {
        crowd.cloud.to(row, "patch", json!({"flavor_id": flavor})).await;
    }
    crowd.engine.sync(None, false).await.unwrap();
    crowd.review(set("flavor", "1019")).await;

    let place = crowd.engine.place_of(&crowd.rows[0].reference).unwrap();
    let draft = crowd.engine.begin_draft(Kind::Group, &place, &Seed::Blank).await.unwrap();
    let mut fields =
        crowd.engine.form(&draft).unwrap().sections.into_iter().flat_map(|it| it.fields);
    let options = fields.find(|it| it.field.id == "flavor").unwrap().options;
    custom.iter().for_each(|flavor| assert_mentions(&options, flavor));
}
