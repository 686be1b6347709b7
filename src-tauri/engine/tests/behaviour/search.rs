//! Searching and totalling the cached fleet, with no cloud to ask.

use nodeyard_model::capacity::Breakdown;

behaviours! {
    #[all]
    async fn every_listed_node_leads_to_its_group_and_is_counted_once(world) {
        world.sync_nodes().await;
        world.go_offline().await;
        world.reopen().await;

        let (mut listed, rows) = (0, world.engine.rows("").unwrap());
        for row in &rows {
            for node in world.engine.group(&row.reference).unwrap().nodes.unwrap_or_default() {
                let by_address = node.address.iter().map(|it| format!("ip:{it}"));
                for query in by_address.chain([node.title().to_uppercase()]) {
                    let found = world.engine.rows(&query).unwrap();
                    assert!(found.iter().any(|it| it.reference == row.reference), "{query}");
                }
                listed += 1;
            }
        }
        let coverage = world.engine.node_coverage("anything").unwrap().unwrap();
        assert_eq!(coverage.known, listed);

        let nodes: u32 = rows.iter().filter_map(|row| row.count()).sum();
        let tier = Breakdown::Label { key: "tier".into() };
        for by in [Breakdown::Cluster, Breakdown::Zone, Breakdown::Version, tier] {
            let report = world.engine.capacity("", &by).unwrap();
            let slices = || report.slices.iter().map(|slice| slice.totals.nodes);
            assert_eq!(slices().map(|it| it.now.known).sum::<f64>(), f64::from(nodes), "{by:?}");
            assert_eq!(slices().map(|it| it.max.known).sum::<f64>(), report.total.nodes.max.known);
        }
    }
}
