use super::{Yandex, values};
use crate::testing::{self, body, faulty_fields, propose, reference, with};
use nodeyard_model::{
    Act, Advice, Aged, Choice, Context, EffectKind, Gate, Kind, Proposal, Resource, Rules, State,
    Time, Value, check::Verdict, field, secret, seed,
};
use serde_json::{Value as Json, json};

const GIB: u64 = 1 << 30;

fn group() -> Json {
    json!({
        "id": "g1", "clusterId": "c1", "name": "web", "status": "RUNNING",
        "nodeTemplate": {
            "platformId": "standard-v3",
            "resourcesSpec": {"cores": "8", "memory": (32 * GIB).to_string(), "coreFraction": 100, "novel": 1},
            "bootDiskSpec": {"diskTypeId": "network-ssd", "diskSize": (96 * GIB).to_string()},
            "networkSettings": {},
            "networkInterfaceSpecs": [{
                "subnetIds": ["sa"], "novel": 1,
                "primaryV4AddressSpec": {"novel": 2, "dnsRecordSpecs": [
                    {"fqdn": "one.", "novel": 3}, {"fqdn": "two.", "ttl": "60", "novel": 4},
                ]},
            }],
            "metadata": {"ssh-keys": "hunter2"},
        },
        "scalePolicy": {"autoScale": {"maxSize": "9", "initialSize": "2"}},
        "allocationPolicy": {"locations": [{"zoneId": "a", "subnetId": "sa"}]},
        "versionInfo": {"currentVersion": "1.31"},
        "deployPolicy": {"maxUnavailable": "1"},
        "maintenancePolicy": {"autoUpgrade": true, "maintenanceWindow": {"weeklyMaintenanceWindow": {
            "daysOfWeek": [{"days": ["SUNDAY", "MONDAY"], "startTime": {}, "duration": "5400s"}],
        }}},
        "nodeTaints": [{"key": "odd", "effect": 7, "novel": 1}, {"key": "old", "effect": "NO_SCHEDULE"}],
        "variables": [{"key": "token", "value": "hunter2"}],
    })
}

fn context(group_changes: Json, cluster_changes: Json) -> Context {
    let read = |kind, id, raw| values::read(reference(kind, id), raw).unwrap().resource;
    let cluster = with(
        json!({"id": "c1", "status": "RUNNING", "master": {"version": "1.33"}}),
        cluster_changes,
    );
    let mut context = testing::context(
        read(Kind::Group, "g1", with(group(), group_changes)),
        read(Kind::Cluster, "c1", cluster),
    );
    list_subnets(&mut context, &[("sa", "a"), ("sb", "b"), ("sd1", "d"), ("sd2", "d")]);
    context
}

fn list_subnets(context: &mut Context, subnets: &[(&str, &str)]) {
    let subnet = |(id, zone): &(&str, &str)| Choice {
        facts: [("zone".into(), Value::text(*zone))].into(),
        ..Choice::new(Value::text(*id), None)
    };
    let value = subnets.iter().map(subnet).collect();
    context.lookups.insert("subnets".into(), Aged { value, at: Time::UNIX_EPOCH });
}

fn unborn_in(cluster: &str) -> Context {
    let cluster = reference(Kind::Cluster, cluster);
    let unborn = cluster.scope().unborn(Kind::Group, "new", Some(&cluster));
    Context { resource: Resource::unborn(unborn), ..usual() }
}

fn usual() -> Context {
    context(json!({}), json!({}))
}

fn sent(context: &Context, typed: &[(&str, &str)]) -> Json {
    body(&Yandex.request(&propose(&Yandex, context, typed)))
}

fn advice(context: &Context, typed: &[(&str, &str)], id: &str) -> Advice {
    let field = field::find(Yandex.fields(Kind::Group), id).unwrap();
    propose(&Yandex, context, typed).advice(&Yandex, field)
}

#[test]
fn omitted_defaults_are_read_and_sensitive_values_are_cut_out() {
    let group = usual().resource;
    let shown = |id| group.value(id).unwrap().to_string();
    assert_eq!(shown("scale"), "Autoscale 0–9");
    assert_eq!(shown("window"), "Mon 00:00–01:30, Sun 00:00–01:30 UTC");
    assert_eq!(shown("taints"), "odd:7, old:NoSchedule");
    assert_eq!([shown("ram"), shown("auto_repair"), shown("metadata")], ["32", "Off", "None"]);
    assert_eq!(shown("ssh_keys"), secret::in_cloud("ssh_keys", ""));
    assert_eq!(group.raw["variables"], json!([{"key": "token", "value": "[hidden]"}]));
    assert!(!format!("{group:?}").contains("hunter2"));
    assert!(group.values.keys().all(|id| field::find(Yandex.fields(Kind::Group), id).is_some()));
}

#[test]
fn a_malformed_group_names_the_path_and_not_the_value() {
    let raw = with(group(), json!({"nodeTemplate": {"metadata": "hunter2"}}));
    let error = values::read(reference(Kind::Group, "g1"), raw).unwrap_err();
    assert_eq!(error.message, "The group web cannot be read: nodeTemplate.metadata is not a map.");
}

#[test]
fn an_unknown_status_keeps_the_clouds_word() {
    let group = context(json!({"status": "HIBERNATING"}), json!({})).resource;
    assert_eq!((group.state, group.status.as_str()), (State::Unknown, "HIBERNATING"));
    assert!(group.attention[0].contains("HIBERNATING"));
}

#[test]
fn a_request_masks_the_edit_alone_inside_its_whole_object() {
    let spec =
        json!({"cores": "8", "memory": (48 * GIB).to_string(), "coreFraction": 100, "novel": 1});
    assert_eq!(
        sent(&usual(), &[("ram", "48")]),
        json!({"updateMask": "nodeTemplate.resourcesSpec.memory", "nodeTemplate": {"resourcesSpec": spec}})
    );
    let policy = with(group()["maintenancePolicy"].clone(), json!({"autoRepair": true}));
    assert_eq!(sent(&usual(), &[("auto_repair", "on")])["maintenancePolicy"], policy);
    assert_eq!(Yandex.request(&propose(&Yandex, &usual(), &[])).body, None);
}

#[test]
fn untouched_taints_are_sent_back_as_they_came() {
    assert_eq!(
        sent(&usual(), &[("taints", "old:NoSchedule- new=1:NoExecute")])["nodeTaints"],
        json!([{"key": "odd", "effect": 7, "novel": 1}, {"key": "new", "value": "1", "effect": "NO_EXECUTE"}])
    );
}

#[test]
fn new_bounds_take_the_initial_size_along() {
    assert_eq!(
        sent(&usual(), &[("scale", "4-9")]),
        json!({
            "updateMask": "scalePolicy.autoScale.initialSize,scalePolicy.autoScale.minSize",
            "scalePolicy": {"autoScale": {"minSize": "4", "maxSize": "9", "initialSize": "4"}},
        })
    );
}

#[test]
fn a_value_follows_only_where_one_choice_is_left() {
    let context = usual();
    let after = |typed: &[(&str, &str)]| {
        let proposal = propose(&Yandex, &context, typed);
        super::shape::FIELDS.map(|id| proposal.after(id).and_then(Value::as_number).unwrap())
    };
    assert_eq!(after(&[("platform", "standard-v3-t4"), ("vcpu", "16")]), [1.0, 16.0, 100.0, 64.0]);
    assert_eq!(after(&[("platform", "gpu-standard-v2"), ("gpus", "2")]), [2.0, 16.0, 100.0, 96.0]);
    assert_eq!(after(&[("vcpu", "6")]), [0.0, 6.0, 100.0, 32.0]);
}

#[test]
fn each_limit_blames_its_own_field() {
    let context = context(json!({}), json!({"releaseChannel": "RAPID"}));
    for (typed, blamed) in [
        (("vcpu", "6"), "ram"),
        (("vcpu", "7"), "vcpu"),
        (("ram", "33"), "ram"),
        (("core_fraction", "50"), "core_fraction"),
        (("gpus", "1"), "gpus"),
        (("disk_type", "network-ssd-io-m3"), "disk_size"),
        (("disk_type", "tape"), "disk_type"),
        (("disk_size", "5000"), "disk_size"),
        (("rollout", "0/0"), "rollout"),
        (("rollout", "101/1"), "rollout"),
        (("name", "Web"), "name"),
        (("initial_size", "10"), "initial_size"),
        (("group_labels", "Env=prod"), "group_labels"),
        (("auto_upgrade", "off"), "auto_upgrade"),
        (("version", "1.30"), "version"),
        (("version", "1.33"), "version"),
        (("version", "1.32.1"), "version"),
        (("zones", "a,b"), "zones"),
        (("zones", "d"), "interfaces"),
        (("interfaces", "subnets=sb,ipv4"), "interfaces"),
        (("interfaces", "subnets=sa+typed,ipv4"), "interfaces"),
        (("dns_records", "fqdn=a.,ttl=86401"), "dns_records"),
        (("dns_records", "fqdn=a.,interface=2"), "dns_records"),
        (("name_pattern", "web-{instance.index_in_zone}"), "name_pattern"),
        (("window", "daily 03:00+30m"), "window"),
        (("window", "mon 01:00+2h; mon 09:00+2h"), "window"),
        (("reserved_pool", "pool"), "reserved_pool"),
        (("runtime", "DOCKER"), "runtime"),
        (("pod_mtu", "1500"), "pod_mtu"),
        (("metadata", "user-data=x"), "metadata"),
        (("metadata", "enable-oslogin=x"), "metadata"),
        (("metadata", "ssh-keys=x"), "metadata"),
        (("variables", "a/b=x"), "variables"),
    ] {
        assert_eq!(
            faulty_fields(&Yandex, &propose(&Yandex, &context, &[typed])),
            [blamed],
            "{typed:?}"
        );
    }
}

#[test]
fn odd_values_and_unknown_platforms_block_nothing_else() {
    let template =
        json!({"platformId": "standard-v3", "resourcesSpec": {"cores": "3", "memory": "1"}});
    let odd = context(json!({"name": "Odd!", "nodeTemplate": template}), json!({}));
    for typed in
        [&[("labels", "a=b")][..], &[("ram", "6")], &[("platform", "standard-v9"), ("vcpu", "7")]]
    {
        assert_eq!(faulty_fields(&Yandex, &propose(&Yandex, &odd, typed)), [""; 0]);
    }
}

#[test]
fn advice_follows_the_machine_and_the_rollout() {
    let ram = advice(&usual(), &[], "ram");
    assert_eq!(ram.hint.unwrap(), "With 8 vCPU: 8 to 128 GiB, in steps of 8.");
    assert_eq!(ram.effect.unwrap().kind, EffectKind::Restarts);
    let expanding = advice(&usual(), &[("rollout", "2/1")], "ram");
    assert_eq!(expanding.effect.unwrap().kind, EffectKind::RestartsOrRecreates);
    assert!(advice(&usual(), &[], "gpus").hidden);
    assert!(!advice(&usual(), &[("platform", "gpu-standard-v2")], "gpus").hidden);
}

#[test]
fn the_gate_waits_only_for_what_ends_by_itself() {
    let gate = |group, cluster| {
        Yandex.gate(&context(json!({"status": group}), json!({"status": cluster})), &Act::Update)
    };
    assert_eq!(gate("RUNNING", "RUNNING"), Gate::Open);
    assert!(matches!(gate("RECONCILING", "RUNNING"), Gate::Wait(_)));
    assert!(matches!(gate("RUNNING", "RECONCILING"), Gate::Wait(_)));
    for (group, cluster) in [("DELETING", "RUNNING"), ("NEW", "RUNNING"), ("STOPPING", "STOPPED")] {
        assert!(matches!(gate(group, cluster), Gate::Closed(_)));
    }
    assert!(matches!(
        Yandex.gate(&Context { cluster: None, ..usual() }, &Act::Update),
        Gate::Closed(_)
    ));
}

#[test]
fn an_edited_interface_or_record_keeps_its_unknown_members() {
    let typed = [
        ("interfaces", "subnets=sa,security_groups=g,ipv4,public_ip"),
        ("dns_records", "fqdn=two.,ttl=5"),
    ];
    let interface = json!({
        "subnetIds": ["sa"], "securityGroupIds": ["g"], "novel": 1,
        "primaryV4AddressSpec": {
            "novel": 2, "oneToOneNatSpec": {"ipVersion": "IPV4"},
            "dnsRecordSpecs": [{"fqdn": "two.", "ttl": "5", "novel": 4}],
        },
    });
    assert_eq!(
        sent(&usual(), &typed),
        json!({
            "updateMask": "nodeTemplate.networkInterfaceSpecs",
            "nodeTemplate": {"networkInterfaceSpecs": [interface]},
        })
    );
}

#[test]
fn a_new_zone_brings_its_only_subnet_and_clears_the_stale_one() {
    let body = sent(&usual(), &[("zones", "b")]);
    assert_eq!(body["updateMask"], "allocationPolicy.locations,nodeTemplate.networkInterfaceSpecs");
    assert_eq!(body["allocationPolicy"]["locations"], json!([{"zoneId": "b"}]));
    assert_eq!(body["nodeTemplate"]["networkInterfaceSpecs"][0]["subnetIds"], json!(["sb"]));
}

#[test]
fn an_address_cannot_be_taken_from_under_its_records() {
    let errors = advice(&usual(), &[("interfaces", "subnets=sa,ipv6")], "dns_records").errors;
    assert_eq!(errors, [1, 2].map(|it| format!("Record {it} needs an interface 1 with IPv4.")));
}

#[test]
fn an_interfaces_effect_depends_on_what_changes_in_it() {
    for (typed, expected) in [
        ("subnets=sa,ipv4,security_groups=g", EffectKind::Live),
        ("subnets=sa,ipv4,public_ip", EffectKind::Restarts),
        ("subnets=sa,ipv4; subnets=other,ipv4", EffectKind::Recreates),
    ] {
        let advice = advice(&usual(), &[("interfaces", typed)], "interfaces");
        assert_eq!((advice.effect.unwrap().kind, advice.errors), (expected, vec![]));
    }
}

#[test]
fn a_group_with_only_the_deprecated_address_reads_as_one_interface() {
    let template = json!({"v4AddressSpec": {"oneToOneNatSpec": {"ipVersion": "IPV4"}}});
    let group = context(json!({"nodeTemplate": template}), json!({})).resource;
    let shown = |id| group.value(id).unwrap().to_string();
    assert_eq!(shown("interfaces"), "ipv4: On, public_ip: On, subnets: sa");
    assert_eq!(shown("address_spec"), "Public IP");
}

#[test]
fn kept_sensitive_values_travel_as_slots_beside_the_edited_one() {
    let body = sent(&usual(), &[("metadata", "new=kept"), ("variables", "new=kept")]);
    let (new, own) = (secret::slot("kept"), |id, key| secret::slot(&secret::in_cloud(id, key)));
    assert_eq!(
        body["nodeTemplate"]["metadata"],
        json!({"new": new, "ssh-keys": own("ssh_keys", "")})
    );
    assert_eq!(
        body["variables"],
        json!([{"key": "token", "value": own("variables", "token")}, {"key": "new", "value": new}])
    );
}

#[test]
fn versions_are_offered_within_the_skew() {
    let offered = |mut context: Context| {
        let listed = ["1.9", "1.30", "1.31", "1.32", "1.33", "1.34"];
        let value = listed.map(|it| Choice::new(Value::text(it), None)).into();
        context.lookups.insert("versions".into(), Aged { value, at: Time::UNIX_EPOCH });
        Vec::from_iter(
            advice(&context, &[], "version").options.iter().map(|it| it.value.to_string()),
        )
    };
    assert_eq!(offered(usual()), ["1.32", "1.31"]);
    assert_eq!(offered(unborn_in("c1")), ["1.33", "1.32", "1.31"]);
}

#[test]
fn the_name_pattern_is_previewed() {
    let typed = [("name_pattern", "web-{instance.zone_id}-{instance.index_in_zone}")];
    let advice = advice(&usual(), &typed, "name_pattern");
    assert_eq!(advice.hint.unwrap(), "A node's name will look like web-a-1.");
    assert_eq!(advice.errors, [""; 0]);
}

#[test]
fn a_deletion_warns_that_nodes_are_not_drained() {
    let warnings = |context: &Context| {
        let deletion = Proposal { act: Act::Delete, ..propose(&Yandex, context, &[]) };
        let checks = Yandex.checks(&deletion).into_iter();
        checks.filter(|it| it.verdict == Verdict::Warning && it.detail.contains("draining")).count()
    };
    let empty = Context { nodes: Some(Aged { value: vec![], at: Time::UNIX_EPOCH }), ..usual() };
    assert_eq!((warnings(&usual()), warnings(&empty)), (1, 0));
}

#[test]
fn a_name_is_taken_anywhere_in_the_folder() {
    let context = Context { neighbours: vec![usual().resource], ..unborn_in("c2") };
    assert_eq!(advice(&context, &[("name", "web")], "name").errors, ["The name \"web\" is taken."]);
}

#[test]
fn a_clone_in_another_cluster_fits_its_network_and_names_what_it_drops() {
    let original = context(json!({"name": "w".repeat(63), "nodeTaints": []}), json!({}));
    let source = seed::Source {
        provider: "provider",
        fields: Yandex.fields(Kind::Group),
        values: seed::inputs(&Yandex, &propose(&Yandex, &original, &[])),
        resource: Some(&original.resource),
    };
    let mut there = unborn_in("c2");
    list_subnets(&mut there, &[("theirs", "a")]);
    let draft = seed::draft(&Yandex, &there, Some(source));
    let clone = Proposal::complete(&Yandex, &there, &draft.edits);
    assert_eq!(faulty_fields(&Yandex, &clone), [""; 0]);
    assert_eq!(clone.name(), Some(&*format!("{}-copy", "w".repeat(58))));
    assert_eq!(clone.outcome(&Yandex)["subnets"].to_string(), "theirs");
    let notes = draft.notes.concat();
    for named in ["subnet sa", "resourcesSpec.novel", "dnsRecordSpecs.novel"] {
        assert!(notes.contains(named), "{notes}");
    }
}

#[test]
fn a_group_with_no_deploy_policy_and_a_new_one_roll_by_the_clouds_default() {
    let bare = context(json!({"deployPolicy": null}), json!({}));
    let limits = Yandex.limits(&propose(&Yandex, &bare, &[("ram", "64")]));
    assert_eq!(limits, Some(values::DEFAULT_ROLLOUT));

    let unborn = unborn_in("c1");
    let edits = nodeyard_model::edit::diff(&Default::default(), &Yandex.defaults(&unborn));
    let creation = Proposal::complete(&Yandex, &unborn, &edits);
    let forecast = nodeyard_model::change::assess(&Yandex, &creation).impact.forecast.unwrap();
    assert_eq!((forecast.limits, forecast.course.peak_nodes, forecast.exact), (None, 2, true));
}

#[test]
fn version_skew_passes_only_when_the_master_and_the_channel_are_known() {
    let verdict = |context: &Context, version| {
        let checks = Yandex.checks(&propose(&Yandex, context, &[("version", version)]));
        checks.iter().find(|it| it.title == "Version skew").map(|it| it.verdict)
    };
    let mut known = usual();
    assert_eq!(verdict(&known, "1.32"), Some(Verdict::NotChecked));
    let value = vec![Choice::new(Value::text("1.32"), None)];
    known.lookups.insert("versions".into(), Aged { value, at: Time::UNIX_EPOCH });
    assert_eq!(verdict(&known, "1.32"), Some(Verdict::Passed));
    assert_eq!([verdict(&known, "1.31"), verdict(&known, "1.34")], [None, None]);
    assert_eq!(verdict(&Context { cluster: None, ..known }, "1.32"), Some(Verdict::NotChecked));
}

#[test]
fn a_node_draws_on_its_zones_quota_where_the_cloud_keeps_one() {
    let quota = |id: &str| nodeyard_model::quota::Quota {
        id: format!("compute.{id}"),
        label: String::new(),
        unit: "",
        limit: 0.0,
        used: 0.0,
    };
    let reported = ["instanceCores.count.a", "ssdDisks.size", "ssdDisks.size.a", "ssdDisks.size.b"];
    let context = Context { quotas: Ok(reported.map(quota).into()), ..usual() };
    let expected = [
        ("instances.count", 1.0),
        ("instanceCores.count.a", 8.0),
        ("instanceMemory.size", 32.0),
        ("ssdDisks.size", 96.0),
        ("ssdDisks.size.a", 96.0),
    ];
    let expected = expected.map(|(id, amount)| (quota(id).id, amount));
    assert_eq!(Yandex.demand(&context, &context.resource.values), expected.into());
}
