//! Quotas, activity, stages and cancelling.

use super::*;
use crate::support::quota_verdicts;
use nodeyard_model::check::Verdict;

impl Project {
    /// Sends a write, and gives its operation.
    async fn begin(&self, proposal: &Proposal<'_>) -> (Attempt, String) {
        let attempt = attempt(self.rules.request(proposal));
        match self.session().send(&proposal.context.resource.reference, &attempt).await {
            Sent::Accepted { operation: Some(id), .. } => (attempt, id),
            sent => panic!("{sent:?}"),
        }
    }
}

#[tokio::test]
async fn growth_beyond_the_familys_quota_is_blocked_and_its_failure_shows_in_the_activity() {
    for flipped in [false, true] {
        let project = Project::start(SOLE_TENANT, flipped, None).await;
        let (session, mut context) = (project.session(), project.named("sql-hosts").await);
        let group = context.resource.reference.clone();
        assert_eq!(context.resource.value("gpus"), Some(&Value::Number(0.0)));
        let (quota, _) =
            project.rules.demand(&context, &context.resource.values).pop_first().unwrap();
        let unborn = Context::of(
            Resource::unborn(project.scope.unborn(Kind::Group, "new", None)),
            Time::UNIX_EPOCH,
        );
        assert!(session.quotas(&unborn).await.unwrap().iter().any(|it| it.id == quota));

        for (limit, verdict) in [(50_000, Verdict::Passed), (1, Verdict::Blocked)] {
            let id = quota.split(' ').next();
            project
                .control("quotas", json!({"account": "google-corp", "id": id, "limit": limit}))
                .await;
            context.quotas = Ok(session.quotas(&context).await.unwrap());
            let growth = project.propose(&context, &[], &[("scale", "20")]);
            assert_eq!(quota_verdicts(project.rules, &growth)[0].1, verdict);
        }
        let (_, id) = project.begin(&project.propose(&context, &[], &[("scale", "20")])).await;
        project.control("clock", json!({"advanceSeconds": 5000})).await;
        let newest = session.activity(&group).await.unwrap().remove(0);
        assert_eq!((newest.id, newest.title.as_str()), (id, "Add nodes"));
        assert!(newest.author.unwrap().contains('@') && newest.error.unwrap().contains("Quota"));
    }
}

#[tokio::test]
async fn a_pools_rollout_shows_its_stages_and_reads_as_cancelled_once_google_complies() {
    let project = Project::start(BARE_METAL, false, None).await;
    project.control("quirks", json!({"honourPoolCancel": true})).await;
    let (session, context) = (project.session(), project.named("edge-workers").await);
    let pool = &context.resource.reference;
    let (attempt, id) =
        project.begin(&project.propose(&context, &[], &[("registry_burst", "77")])).await;
    project.control("clock", json!({"advanceSeconds": 45})).await;

    let stages = session.stages(pool, &id).await.unwrap();
    let seen = stages.iter().map(|it| (&*it.label, it.started_at.is_some(), it.ended_at.is_some()));
    let expected =
        [("Preflight check", true, true), ("Update", true, false), ("Health check", false, false)];
    assert_eq!(Vec::from_iter(seen), expected);
    let total = ("Nodes total".into(), context.resource.size.unwrap().to_string());
    assert!(stages[1].metrics.contains(&total), "{stages:?}");
    let newest = session.activity(pool).await.unwrap().remove(0);
    assert_eq!((&newest.id, &*newest.title, newest.ended_at), (&id, "Update node pool", None));

    session.cancel(pool, &id).await.unwrap();
    project.control("clock", json!({"advanceSeconds": 5000})).await;
    let progress = session.check(pool, &attempt, Some(&id)).await.unwrap();
    assert!(matches!(&progress, Progress::Failed(why) if why.contains("was cancelled")));
}

#[tokio::test]
async fn a_hung_write_shows_on_a_node_or_a_stage() {
    for (provider, name, typed) in [
        (SOLE_TENANT, "sql-hosts", ("scale", "9")),
        (BARE_METAL, "edge-workers", ("labels", "a=b")),
    ] {
        let project = Project::start(provider, false, None).await;
        let context = project.named(name).await;
        let groups = project.control("groups", Json::Null).await;
        let known = groups.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
        let path = format!("groups/{}/next-operation", known["id"].as_str().unwrap());
        project.control(&path, json!({"outcome": "hang", "message": "No route"})).await;
        let (_, id) = project.begin(&project.propose(&context, &[], &[typed])).await;
        project.control("clock", json!({"advanceSeconds": 600})).await;

        let group = &context.resource.reference;
        let stages = project.session().stages(group, &id).await.unwrap();
        let on_stage = stages.into_iter().filter(|it| it.failed).flat_map(|it| it.metrics);
        let on_stage = on_stage.filter(|(label, _)| label == "Message").map(|(_, words)| words);
        let nodes = project.context(group).await.nodes.unwrap().value.into_iter();
        let causes = Vec::from_iter(nodes.filter_map(|it| it.message).chain(on_stage));
        let expected = if provider == BARE_METAL { "No route" } else { "invalid" };
        assert!(matches!(&causes[..], [cause] if cause.contains(expected)), "{causes:?}");
    }
}
