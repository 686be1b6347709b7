//! Quotas, activity and cancelling.

use super::*;
use crate::support::{Server, folder, quota_verdicts, reply};
use nodeyard_model::{NodeState, Scale, Value, check::Verdict};

fn one_more_node(context: &Context) -> Proposal<'_> {
    let before = context.resource.value("scale");
    let Some(Scale::Fixed { size }) = before.and_then(Value::as_scale) else { panic!("not fixed") };
    let after = Value::Scale(Scale::Fixed { size: size + 1 });
    Proposal::complete(rules(), context, &edit::diff_field("scale", before, Some(&after)))
}

#[tokio::test]
async fn a_spent_quota_blocks_and_if_sent_anyway_stalls_with_its_cause_until_cancelled() {
    for by_post in [false, true] {
        let yard = Yard::start(false).await;
        yard.control("quirks", json!({"cancelNeedsPost": by_post, "maxPageSize": 2})).await;
        let (connection, found) = yard.open("yc-prod", false).await;
        let (session, group) = (connection.session("yandex"), named(&found, "ledger"));
        let mut context = context_of(session, group).await;
        context.quotas = Ok(session.quotas(&context).await.unwrap());
        let verdicts = quota_verdicts(rules(), &one_more_node(&context));
        assert_eq!(Vec::from_iter(verdicts.iter().map(|it| it.1)), [Verdict::Passed; 4]);

        let memory = "compute.instanceMemory.size";
        let used = context.quotas.iter().flatten().find(|it| it.id == memory).unwrap().used;
        let limit = (used * f64::from(1 << 30)) as u64;
        yard.control("quotas", json!({"account": "yc-prod", "id": memory, "limit": limit})).await;
        context.quotas = Ok(session.quotas(&context).await.unwrap());
        let growth = one_more_node(&context);
        assert!(quota_verdicts(rules(), &growth).contains(&("RAM quota".into(), Verdict::Blocked)));

        let attempt = attempt(rules().request(&growth));
        let Sent::Accepted { operation: Some(id), .. } = session.send(group, &attempt).await else {
            panic!("not accepted")
        };
        yard.control("clock", json!({"advanceSeconds": 600})).await;
        let nodes = session.nodes(&session.read(group).await.unwrap().resource).await.unwrap();
        let stuck = nodes.iter().find(|it| it.state == NodeState::NotReady).unwrap();
        assert!(stuck.message.as_ref().unwrap().contains(memory));
        let activity = session.activity(group).await.unwrap();
        assert_eq!((&activity[0].id, activity[0].ended_at), (&id, None));
        let authors = Vec::from_iter(activity.iter().filter_map(|it| it.author.as_deref()));
        assert!(authors[0] == "nodeyard" && authors.contains(&"platform-on-call"), "{authors:?}");

        session.cancel(group, &id).await.unwrap();
        yard.control("clock", json!({"advanceSeconds": 5000})).await;
        let progress = session.check(group, &attempt, Some(&id)).await.unwrap();
        assert!(matches!(&progress, Progress::Failed(why) if why.contains("was cancelled")));
        assert!(session.activity(group).await.unwrap()[0].error.is_some());
    }
}

#[tokio::test]
async fn a_cancel_is_sent_once_and_a_hidden_author_is_asked_for_once() {
    let server = Server::answering(|seen| match &seen.line {
        line if line.contains(":cancel") => reply(503, json!({"code": 14, "message": "Later"})),
        line if line.contains("/iam/") => reply(403, json!({"code": 7, "message": "Denied"})),
        _ => {
            let operation =
                json!({"id": "o", "createdAt": "2026-01-01T00:00:00Z", "createdBy": "aje1"});
            reply(200, json!({"operations": [operation]}))
        }
    })
    .await;
    let (connection, group) = (server.yandex("t1.a.b"), folder().resource(Kind::Group, "g"));
    let session = connection.session("yandex");
    assert!(session.cancel(&group, "o").await.unwrap_err().message.contains("Later"));
    assert_eq!(server.count(":cancel"), 1);
    for _ in 0..2 {
        assert_eq!(session.activity(&group).await.unwrap()[0].author.as_deref(), Some("aje1"));
    }
    assert_eq!(server.count("/iam/v1/userAccounts/aje1"), 1);
}
