use crate::fixture::*;
use nodeyard_model::{
    query::{Query, haystack},
    row::Row,
};

fn finds(query: &str, nodes: Option<u32>) -> bool {
    let values = [
        ("scale", "1-9"),
        ("version", "1.10.2"),
        ("labels", "Tier=web"),
        ("taints", "gpu=a100:NoSchedule"),
    ];
    let context = group(&values, nodes);
    let row =
        Row { cluster: Some("main shop".into()), ..Row::of(&context.resource, context.nodes()) };
    Query::parse(query).unwrap().matches(&row, &haystack(&row))
}

#[test]
fn terms_combine_and_ignore_case() {
    for query in [
        "",
        "WEB прод",
        "account:ПРОД",
        "cluster:\"main shop\" -state:failed,stopped",
        "label:tier label:tier=web scale:auto",
        "taint:gpu taint:gpu=a100:noschedule",
        "nodes>3 nodes<=4 version>1.9 version:1.10",
    ] {
        assert!(finds(query, Some(4)), "{query}");
    }
    for query in ["web db", "-web", "name:we", "label:tier=db", "version>1.10", "needs:attention"] {
        assert!(!finds(query, Some(4)), "{query}");
    }
}

#[test]
fn an_unknown_count_matches_no_comparison() {
    assert!(!finds("nodes:0", None) && !finds("nodes<5", None) && !finds("-nodes<5", None));
}

#[test]
fn a_mistake_is_explained() {
    for (query, cause) in [
        ("zon:a", "no filter \"zon\""),
        ("state:redy", "cannot be \"redy\""),
        ("nodes>many", "not a whole number"),
        ("zone:", "needs a value"),
        ("zone=a", "with a colon"),
    ] {
        assert!(Query::parse(query).unwrap_err().contains(cause), "{query}");
    }
}
