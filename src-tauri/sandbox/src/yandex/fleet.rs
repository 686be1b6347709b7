//! The default fleet, and the groups of a generated one.

use std::{ops::Range, sync::LazyLock};

use serde_json::{Value, json};

use super::{
    GIB, PROD, STAGING, TENANTS, Tenant, code,
    lookups::ZONES,
    typed_group,
    writes::{self, new_group, new_id, open_operation},
};
use crate::{
    cloud::Cloud,
    ids,
    json::{at, entries, pairs, set, text},
    kubernetes::taints,
    nodes::Phase,
    world::{Cluster, Group, World},
};

/// A group in the making: its settings, and how many nodes it has.
#[derive(Clone)]
struct Sketch {
    json: Value,
    nodes: usize,
}

fn sketch(name: &str, cores: i64, gib: i64) -> Sketch {
    let resources = json!({"cores": cores.to_string(), "memory": (gib * GIB).to_string()});
    let template =
        json!({"resourcesSpec": resources, "containerRuntimeSettings": {"type": "CONTAINERD"}});
    Sketch { json: json!({"name": name, "nodeTemplate": template}), nodes: 0 }
        .disk("network-ssd", 96)
        .zones("a")
}

/// Numbers as int64 fields, with zeros left out.
fn numbers<const N: usize>(fields: [(&str, usize); N]) -> Value {
    fields
        .into_iter()
        .filter(|(_, number)| *number > 0)
        .map(|(name, number)| (name, number.to_string()))
        .collect()
}

impl Sketch {
    fn with(mut self, path: &str, value: impl Into<Value>) -> Self {
        set(&mut self.json, path, value.into());
        self
    }

    fn fixed(self, size: usize) -> Self {
        Self { nodes: size, ..self }.with("scalePolicy.fixedScale", numbers([("size", size)]))
    }

    fn auto(self, min: usize, max: usize, nodes: usize) -> Self {
        let scale = numbers([("minSize", min), ("maxSize", max), ("initialSize", min.max(1))]);
        Self { nodes, ..self }.with("scalePolicy.autoScale", scale)
    }

    fn zones(self, letters: &str) -> Self {
        let locations: Value = letters
            .chars()
            .map(|letter| json!({"zoneId": format!("ru-central1-{letter}")}))
            .collect();
        self.with("allocationPolicy.locations", locations)
    }

    fn disk(self, kind: &str, gib: i64) -> Self {
        self.with(
            "nodeTemplate.bootDiskSpec",
            json!({"diskTypeId": kind, "diskSize": (gib * GIB).to_string()}),
        )
    }

    fn labels(self, labels: &str) -> Self {
        self.with("nodeLabels", pairs(labels))
    }

    fn taints(self, list: &str) -> Self {
        self.with("nodeTaints", taints(list))
    }

    fn deploy(self, expansion: usize, unavailable: usize) -> Self {
        self.with(
            "deployPolicy",
            numbers([("maxExpansion", expansion), ("maxUnavailable", unavailable)]),
        )
    }

    fn preemptible(self) -> Self {
        self.with("nodeTemplate.schedulingPolicy.preemptible", true)
    }

    fn t4(self) -> Self {
        self.with("nodeTemplate.platformId", "standard-v3-t4")
            .with("nodeTemplate.resourcesSpec.gpus", "1")
            .with("nodeTemplate.gpuSettings.gpuEnvironment", "RUNC_DRIVERS_CUDA")
    }

    /// A window from `hour` UTC, on `days` or, with none, every day.
    fn window(self, days: &[&str], hour: u8, hours: u32) -> Self {
        let mut span =
            json!({"startTime": {"hours": hour}, "duration": format!("{}s", hours * 3600)});
        let window = if days.is_empty() {
            json!({"dailyMaintenanceWindow": span})
        } else {
            span["days"] = json!(days);
            json!({"weeklyMaintenanceWindow": {"daysOfWeek": [span]}})
        };
        self.with(
            "maintenancePolicy",
            json!({"autoUpgrade": true, "autoRepair": true, "maintenanceWindow": window}),
        )
    }

    fn complete(mut self, tenant: &Tenant) -> Self {
        writes::fill_defaults(&mut self.json, &|_| true);
        writes::fill_network(&mut self.json, tenant);
        self.json["nodeTemplate"]["networkInterfaceSpecs"][0]["securityGroupIds"] =
            json!([tenant.security_group("k8s-nodes")]);
        self
    }

    fn build(self, cluster: &Cluster, id: String, created: &str) -> Group {
        let mut group =
            new_group(cluster, id, self.json, text(at(&cluster.json, "master.version")), created);
        group.set_node_count(self.nodes, &super::Yandex.zones(&group.json), created);
        group
    }
}

fn cluster(
    world: &mut World,
    tenant: &Tenant,
    name: &str,
    version: &str,
    channel: &str,
) -> Cluster {
    let id = new_id(world);
    let locations: Value = ZONES[..3]
        .iter()
        .map(|zone| json!({"zoneId": zone, "subnetId": tenant.subnet(zone)}))
        .collect();
    let mut json = json!({
        "id": id,
        "folderId": tenant.folder,
        "createdAt": ids::days_ago(290),
        "name": name,
        "status": "RUNNING",
        "health": "HEALTHY",
        "networkId": tenant.network,
        "master": {
            "regionalMaster": {"regionId": "ru-central1", "internalV4Address": "10.128.0.9"},
            "etcdClusterSize": "3",
            "version": version,
            "endpoints": {"internalV4Endpoint": "https://10.128.0.9"},
            "versionInfo": {"currentVersion": version},
            "maintenancePolicy": {"autoUpgrade": true, "maintenanceWindow": {"anytime": {}}},
        },
        "ipAllocationPolicy": {
            "clusterIpv4CidrBlock": "10.112.0.0/16", "nodeIpv4CidrMaskSize": "24", "serviceIpv4CidrBlock": "10.96.0.0/16",
        },
        "serviceAccountId": tenant.service_account,
        "nodeServiceAccountId": tenant.service_account,
        "releaseChannel": channel,
    });
    json["master"]["locations"] = locations;
    Cluster {
        id,
        provider: "yandex".into(),
        account: tenant.account.into(),
        json,
        ..Cluster::default()
    }
}

/// One cluster of the default fleet, being filled.
struct Site<'a> {
    world: &'a mut World,
    tenant: &'static Tenant,
    cluster: Cluster,
}

impl<'a> Site<'a> {
    fn new(
        world: &'a mut World,
        tenant: &'static Tenant,
        name: &str,
        version: &str,
        channel: &str,
    ) -> Self {
        let cluster = cluster(world, tenant, name, version, channel);
        world.clusters.insert(cluster.id.clone(), cluster.clone());
        Self { world, tenant, cluster }
    }

    /// Adds a group, and gives a copy to change further.
    fn add(&mut self, sketch: Sketch) -> Group {
        let created = ids::days_ago(self.world.rng().i64(20..280));
        let sketch =
            sketch.with("labels", json!({"env": self.tenant.folder_name})).complete(self.tenant);
        let mut group = sketch.build(&self.cluster, new_id(self.world), &created);
        let response = json!({"response": typed_group(&group)});
        self.past_operation(&mut group, "Create", &created, response);
        self.world.put(group.clone());
        group
    }

    fn past_operation(&mut self, group: &mut Group, verb: &str, time: &str, result: Value) {
        let id = open_operation(self.world, self.tenant, group, verb, time);
        if let Some(operation) = self.world.operations.get_mut(&id) {
            operation.json["done"] = true.into();
            entries(&result).for_each(|(key, value)| operation.json[key] = value.clone());
        }
    }
}

pub fn populate(world: &mut World) {
    prod_main(Site::new(world, &PROD, "prod-main", "1.33", "REGULAR"));
    prod_payments(Site::new(world, &PROD, "prod-payments", "1.32", "STABLE"));
    prod_search(Site::new(world, &PROD, "prod-search", "1.34", "REGULAR"));
    staging(Site::new(world, &STAGING, "staging", "1.34", "RAPID"));
    load_test(Site::new(world, &STAGING, "load-test", "1.33", "REGULAR"));
}

fn prod_main(mut site: Site) {
    site.add(
        sketch("api-workers", 8, 32)
            .fixed(6)
            .zones("abd")
            .labels("tier=api team=core")
            .taints("dedicated=api:NO_SCHEDULE")
            .deploy(2, 1)
            .window(&["WEDNESDAY"], 21, 4)
            .with("description", "Public API and its background workers")
            .with("nodeTemplate.name", "api-{instance.short_id}")
            .with("nodeTemplate.labels", pairs("team=core"))
            .with("nodeTemplate.metadata", pairs("enable-oslogin=true serial-port-enable=0"))
            .with(
                "variables",
                json!([{"key": "registry_mirror", "value": "mirror.internal.example"}]),
            ),
    );
    site.add(
        sketch("gpu-inference", 8, 32)
            .t4()
            .auto(2, 8, 4)
            .disk("network-ssd-nonreplicated", 186)
            .labels("tier=inference team=ml")
            .taints("nvidia.com/gpu=present:NO_SCHEDULE")
            .deploy(1, 0)
            .window(&["SUNDAY"], 5, 3),
    );
    let public = json!([{"primaryV4AddressSpec": {"oneToOneNatSpec": {"ipVersion": "IPV4"}}}]);
    site.add(
        sketch("ingress", 4, 8)
            .fixed(4)
            .zones("ab")
            .labels("tier=edge team=platform")
            .window(&["WEDNESDAY"], 23, 3)
            .with("nodeTemplate.networkInterfaceSpecs", public),
    );
    site.add(
        sketch("batch-spot", 16, 64)
            .auto(0, 40, 18)
            .zones("d")
            .preemptible()
            .labels("tier=batch team=data")
            .taints("preemptible=true:NO_SCHEDULE"),
    );
    site.add(
        sketch("system", 4, 16).fixed(3).zones("abd").labels("tier=system team=platform").window(
            &["SUNDAY"],
            22,
            3,
        ),
    );
}

fn prod_payments(mut site: Site) {
    let ledger =
        sketch("ledger", 16, 128).fixed(3).zones("abd").disk("network-ssd-io-m3", 279).deploy(1, 0);
    let ledger = ledger.labels("tier=db team=payments").taints("dedicated=ledger:NO_SCHEDULE");
    let mut ledger = site.add(ledger.window(&["FRIDAY"], 22, 4));
    ledger.json["versionInfo"]["newRevisionAvailable"] = true.into();
    ledger.json["versionInfo"]["newRevisionSummary"] =
        "Security updates for the kernel and containerd.".into();
    site.world.put(ledger);

    let api =
        sketch("payments-api", 8, 16).fixed(6).zones("ab").labels("tier=checkout team=payments");
    let mut api = site.add(api.window(&["MONDAY"], 22, 3));
    let trouble =
        "The node cannot reach the cluster's master on port 443. Check the security groups.";
    (api.nodes[5].phase, api.nodes[5].trouble) = (Phase::Stuck, Some(trouble.into()));
    let error = json!({"error": {"code": code::EXHAUSTED, "message": "Quota limit compute.instanceCores.count exceeded"}});
    site.past_operation(&mut api, "Update", &ids::minutes_ago(95), error);
    site.world.put(api);

    let reports =
        sketch("legacy-reports", 4, 16).fixed(2).disk("network-hdd", 128).labels("team=payments");
    let reports = reports
        .with("nodeTemplate.platformId", "standard-v2")
        .with("maintenancePolicy.autoRepair", true);
    let mut reports = site.add(reports);
    reports.json["nodeVersion"] = "1.30".into();
    reports.json["versionInfo"] = json!({"currentVersion": "1.30", "versionDeprecated": true});
    site.world.put(reports);
}

fn prod_search(mut site: Site) {
    site.add(
        sketch("search-frontend", 4, 8)
            .auto(3, 12, 5)
            .zones("b")
            .labels("tier=web team=search")
            .window(&[], 1, 2),
    );
    let indexers = sketch("indexers", 8, 64).fixed(2).zones("ab").labels("tier=batch team=search");
    site.add(indexers.with("nodeTemplate.platformId", "standard-v4a").window(
        &["TUESDAY", "THURSDAY"],
        2,
        3,
    ));

    // Thirty nodes, replaced one at a time: about five minutes at speed 20.
    let shards = sketch("search-shards", 8, 32)
        .fixed(30)
        .zones("abd")
        .deploy(1, 0)
        .labels("tier=db team=search");
    let mut shards = site.add(shards.window(&["SATURDAY"], 1, 6));
    let upgraded = shards.json.clone();
    shards.json["nodeVersion"] = "1.33".into();
    shards.json["versionInfo"]["currentVersion"] = "1.33".into();
    let work = writes::change(site.world, &shards, upgraded);
    writes::start(site.world, site.tenant, shards, work, &ids::minutes_ago(1));
}

fn staging(mut site: Site) {
    site.add(sketch("staging-apps", 4, 16).auto(1, 6, 3).labels("tier=apps team=core").window(
        &[],
        3,
        2,
    ));
    site.add(
        sketch("staging-system", 2, 4)
            .fixed(2)
            .zones("ab")
            .with("nodeTemplate.resourcesSpec.coreFraction", "50"),
    );
    let runners = sketch("ci-runners", 8, 16).auto(0, 20, 2).zones("d").preemptible();
    site.add(runners.labels("tier=ci team=platform").taints("ci=true:NO_SCHEDULE"));
    site.add(
        sketch("previews", 4, 8)
            .fixed(0)
            .zones("b")
            .disk("network-hdd", 64)
            .labels("tier=preview team=web"),
    );
}

fn load_test(mut site: Site) {
    for sketch in [
        sketch("load-generators", 16, 32).fixed(4).preemptible(),
        sketch("load-targets", 8, 32).fixed(2),
    ] {
        let mut group = site.add(sketch.labels("team=qa"));
        group.json["status"] = "STOPPED".into();
        group.nodes.iter_mut().for_each(|node| node.phase = Phase::Stopped);
        site.world.put(group);
    }
    if let Some(cluster) = site.world.clusters.get_mut(&site.cluster.id) {
        cluster.json["status"] = "STOPPED".into();
        cluster.json["health"] = "UNHEALTHY".into();
    }
}

/// The kinds of group in a generated fleet, for each tenant.
static KINDS: LazyLock<[Vec<Sketch>; 2]> = LazyLock::new(|| {
    let kinds = [
        sketch("web", 4, 16).fixed(3).zones("abd").labels("tier=web team=storefront").window(
            &["TUESDAY"],
            1,
            3,
        ),
        sketch("api", 8, 32)
            .fixed(6)
            .zones("abd")
            .labels("tier=api team=core")
            .taints("dedicated=api:NO_SCHEDULE"),
        sketch("batch", 16, 64)
            .auto(0, 20, 4)
            .zones("d")
            .preemptible()
            .labels("tier=batch team=data"),
        sketch("cache", 4, 32).fixed(2).zones("ab").labels("tier=cache team=core").window(
            &["SATURDAY"],
            22,
            4,
        ),
        sketch("queue", 2, 8).auto(1, 6, 2).zones("b").labels("tier=queue team=platform").window(
            &[],
            2,
            2,
        ),
        sketch("gpu", 8, 32)
            .t4()
            .auto(1, 4, 1)
            .labels("tier=inference team=ml")
            .taints("nvidia.com/gpu=present:NO_SCHEDULE"),
        sketch("system", 2, 4).fixed(3).zones("abd").labels("tier=system team=platform").window(
            &["SUNDAY"],
            3,
            3,
        ),
    ];
    TENANTS.map(|tenant| kinds.iter().map(|kind| kind.clone().complete(tenant)).collect())
});

/// A generated id ends in its group's serial number.
const SERIAL_DIGITS: usize = 5;

pub fn generate_cluster(world: &mut World, tenant: &Tenant, serials: Range<usize>) -> Cluster {
    let mut cluster = cluster(
        world,
        tenant,
        &format!("{}-{:05}", tenant.folder_name, serials.start),
        "1.33",
        "REGULAR",
    );
    let stem = &cluster.id[..cluster.id.len() - SERIAL_DIGITS - 1];
    cluster.members = serials.map(|serial| format!("{stem}g{serial:0SERIAL_DIGITS$}")).collect();
    cluster
}

fn kind<'a>(kinds: &'a [Sketch], id: &str) -> &'a Sketch {
    &kinds[ids::rng(id, 0).usize(..kinds.len())]
}

pub fn generated_name(id: &str) -> String {
    format!("{}-{}", text(&kind(&KINDS[0], id).json["name"]), &id[id.len() - SERIAL_DIGITS..])
}

pub fn generate_group(cluster: &Cluster, id: &str) -> Group {
    let tenant =
        TENANTS.iter().position(|tenant| tenant.account == cluster.account).unwrap_or_default();
    let sketch = kind(&KINDS[tenant], id).clone().with("name", generated_name(id));
    sketch.build(
        cluster,
        id.to_owned(),
        cluster.json["createdAt"].as_str().unwrap_or("2026-03-02T09:00:00Z"),
    )
}
