//! Interfaces and their DNS records as two tables, and back. An entry that is edited keeps every
//! member that the tables have no column for.

use super::{fields::*, requests::int64, wire};
use crate::{
    reading::{self, flag, text},
    wire::decode,
};
use nodeyard_model::{Proposal, Value, Values, field::id};
use serde_json::{Value as Json, json};

/// Each family's column, and its member of an interface.
const FAMILIES: [(&str, &str); 2] =
    [(column::IPV4, "primaryV4AddressSpec"), (column::IPV6, "primaryV6AddressSpec")];
const NAT: &str = "oneToOneNatSpec";
const RECORDS: &str = "dnsRecordSpecs";

pub fn rows(table: Option<&Value>) -> &[Values] {
    table.and_then(Value::as_rows).map_or(&[], |rows| rows)
}

pub fn items(list: Option<&Value>) -> &[String] {
    list.and_then(Value::as_list).map_or(&[], |items| items)
}

pub fn is_on(flag: Option<&Value>) -> bool {
    flag == Some(&Value::Flag(true))
}

pub fn entries(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], |entries| entries)
}

/// The index of a record's interface, and the column of its address family.
pub fn address_of(record: &Values) -> (Option<usize>, &'static str) {
    let number = record.get(column::INTERFACE).and_then(Value::as_number).unwrap_or(1.0);
    let family = if is_on(record.get(column::IPV6)) { column::IPV6 } else { column::IPV4 };
    ((number >= 1.0 && number.fract() == 0.0).then(|| number as usize - 1), family)
}

/// The zone and subnet of each location, as the cloud has them.
pub fn locations(group: &Json) -> Vec<wire::Location> {
    decode(&group["allocationPolicy"]["locations"]).unwrap_or_default()
}

/// An older group has no interfaces, or names its subnets only in its locations. It reads as one
/// that has the same in a single interface.
fn interfaces(group: &Json) -> Vec<Json> {
    let template = &group["nodeTemplate"];
    let mut interfaces = entries(&template["networkInterfaceSpecs"]).to_vec();
    if interfaces.is_empty() {
        let address = template["v4AddressSpec"].as_object().cloned().unwrap_or_default();
        interfaces.push(json!({"primaryV4AddressSpec": address}));
    }
    if let [only @ Json::Object(_)] = &mut interfaces[..]
        && entries(&only["subnetIds"]).is_empty()
    {
        let subnets = locations(group).into_iter().map(|it| it.subnet_id);
        only["subnetIds"] = subnets.filter(|it| !it.is_empty()).collect();
    }
    interfaces
}

fn canonical(mut row: Values) -> Values {
    let cell = |(id, cell): (String, Value)| Some((id, cell.canonical()?));
    row.retain(|_, cell| *cell != Value::Flag(false));
    row.into_iter().filter_map(cell).collect()
}

fn interface_row(entry: &Json) -> Values {
    let interface: wire::Interface = decode(entry).unwrap_or_default();
    let v4 = interface.primary_v4_address_spec;
    canonical(reading::values([
        (SUBNETS, Some(Value::List(interface.subnet_ids))),
        (SECURITY_GROUPS, Some(Value::List(interface.security_group_ids))),
        (column::IPV4, flag(v4.is_some())),
        (PUBLIC_IP, flag(v4.is_some_and(|it| it.one_to_one_nat_spec.is_some()))),
        (column::IPV6, flag(interface.primary_v6_address_spec.is_some())),
    ]))
}

/// Every record as a row, beside the cloud's own entry.
fn records(interfaces: &[Json]) -> (Vec<Values>, Vec<Json>) {
    let mut found = vec![];
    for (number, interface) in (1..).zip(interfaces) {
        for (family, member) in FAMILIES {
            for entry in entries(&interface[member][RECORDS]) {
                let record: wire::Record = decode(entry).unwrap_or_default();
                let row = reading::values([
                    (column::FQDN, text(&record.fqdn)),
                    (column::DNS_ZONE, text(&record.dns_zone_id)),
                    (column::TTL, Some(Value::Number(record.ttl.0 as f64))),
                    (column::PTR, flag(record.ptr)),
                    (column::IPV6, flag(family == column::IPV6)),
                    (column::INTERFACE, Some(Value::Number(number.into()))),
                ]);
                found.push((plain_record(&row), entry.clone()));
            }
        }
    }
    found.into_iter().unzip()
}

/// Without the cells that say what their absence would.
fn plain_record(row: &Values) -> Values {
    let mut row = canonical(row.clone());
    row.retain(|id, cell| {
        ![(column::TTL, Some(0.0)), (column::INTERFACE, Some(1.0))]
            .contains(&(id.as_str(), cell.as_number()))
    });
    row
}

/// The records as a reading would show them: the cloud files each under its address.
pub fn as_read(records: Option<&Value>) -> Vec<Values> {
    let mut records: Vec<_> = rows(records).iter().map(plain_record).collect();
    records.sort_by_key(address_of);
    records
}

pub fn read(template: &wire::Template, group: &Json) -> Values {
    let interfaces = interfaces(group);
    let table: Vec<_> = interfaces.iter().map(interface_row).collect();
    // Beside interfaces, an empty one says nothing.
    let old = &template.v4_address_spec;
    let address = match old.one_to_one_nat_spec {
        Some(_) => Some("Public IP"),
        None => template.network_interface_specs.is_empty().then_some("Private IP"),
    };
    let old = address.into_iter().chain(old.dns_record_specs.iter().map(|it| it.fqdn.as_str()));
    let mut values = summary(&table);
    values.extend(reading::values([
        (INTERFACES, Some(Value::Rows(table))),
        (DNS_RECORDS, Value::Rows(records(&interfaces).0).canonical()),
        (ADDRESS_SPEC, text(&old.collect::<Vec<_>>().join(", "))),
    ]));
    values
}

/// What all the interfaces come to.
pub fn summary(interfaces: &[Values]) -> Values {
    let all = |id| {
        let all = interfaces.iter().flat_map(|row| items(row.get(id))).cloned().collect();
        Value::List(all).canonical().or(Some(Value::List(vec![])))
    };
    reading::values([
        (SUBNETS, all(SUBNETS)),
        (SECURITY_GROUPS, all(SECURITY_GROUPS)),
        (PUBLIC_IP, flag(interfaces.iter().any(|row| is_on(row.get(PUBLIC_IP))))),
    ])
}

pub fn changes_column(proposal: &Proposal, id: &str) -> bool {
    let cells = |table| rows(table).iter().map(|row| row.get(id));
    cells(proposal.before(INTERFACES)).ne(cells(proposal.after(INTERFACES)))
}

/// Whether the nodes move to other zones or subnets.
pub fn moves(proposal: &Proposal) -> bool {
    proposal.touches(id::ZONES) || changes_column(proposal, SUBNETS)
}

/// Rows have no ids, so each is matched to the row that it was: an equal one, else one with the
/// same `key`, else the next that is left. Gives the entry to build on, empty for a new row.
fn originals(before: &[Values], entries: &[Json], after: &[Values], key: &str) -> Vec<Json> {
    let mut matched = vec![None; after.len()];
    type Likeness<'a> = &'a dyn Fn(&Values, &Values) -> bool;
    let likenesses: [Likeness; 3] =
        [&|a, b| a == b, &|a, b| a.get(key) == b.get(key), &|_, _| true];
    for alike in likenesses {
        for (at, row) in after.iter().enumerate() {
            let fits = |old: &usize| !matched.contains(&Some(*old)) && alike(&before[*old], row);
            matched[at] = matched[at].or_else(|| (0..before.len()).find(fits));
        }
    }
    let entry = |old: Option<usize>| entries[old?].as_object().cloned();
    matched.into_iter().map(|old| entry(old).unwrap_or_default().into()).collect()
}

/// Sets or removes a member.
fn put(entry: &mut Json, name: &str, value: Option<Json>) {
    match (entry.as_object_mut(), value) {
        (Some(members), Some(value)) => drop(members.insert(name.into(), value)),
        (Some(members), None) => drop(members.remove(name)),
        (None, _) => {}
    }
}

fn written_records(proposal: &Proposal, interfaces: &[Json]) -> Vec<(Values, Json)> {
    let (before, entries) = records(interfaces);
    let after = as_read(proposal.after(DNS_RECORDS));
    let originals = originals(&before, &entries, &after, column::FQDN);
    let write = |(row, mut entry): (Values, Json)| {
        let text = |id| row.get(id).and_then(Value::as_text).map(Json::from);
        put(&mut entry, "fqdn", text(column::FQDN));
        put(&mut entry, "dnsZoneId", text(column::DNS_ZONE));
        put(&mut entry, "ttl", row.get(column::TTL).and_then(Value::as_number).map(int64));
        put(&mut entry, "ptr", is_on(row.get(column::PTR)).then_some(true.into()));
        (row, entry)
    };
    after.into_iter().zip(originals).map(write).collect()
}

pub fn written_interfaces(proposal: &Proposal) -> Json {
    let listed = interfaces(&proposal.context.resource.raw);
    let before: Vec<_> = listed.iter().map(interface_row).collect();
    let after = rows(proposal.after(INTERFACES));
    let records = written_records(proposal, &listed);
    let mut written = originals(&before, &listed, after, SUBNETS);
    for (at, (entry, row)) in written.iter_mut().zip(after).enumerate() {
        let was = interface_row(entry);
        for (id, member) in [(SUBNETS, "subnetIds"), (SECURITY_GROUPS, "securityGroupIds")] {
            if was.get(id) != row.get(id) {
                put(entry, member, row.get(id).and_then(Value::as_list).map(|it| json!(it)));
            }
        }
        for (family, member) in FAMILIES {
            let mut address = Json::from(entry[member].as_object().cloned().unwrap_or_default());
            if family == column::IPV4 && was.get(PUBLIC_IP) != row.get(PUBLIC_IP) {
                let nat = is_on(row.get(PUBLIC_IP)).then(|| json!({"ipVersion": "IPV4"}));
                put(&mut address, NAT, nat);
            }
            let own = records.iter().filter(|(row, _)| address_of(row) == (Some(at), family));
            let own: Vec<_> = own.map(|(_, entry)| entry.clone()).collect();
            put(&mut address, RECORDS, (!own.is_empty()).then(|| own.into()));
            put(entry, member, is_on(row.get(family)).then_some(address));
        }
    }
    written.into()
}

/// The interfaces name the subnets. Those that a reply fills in here would be stale.
pub fn written_locations(proposal: &Proposal) -> Json {
    let zones = items(proposal.after(id::ZONES));
    let mut locations =
        entries(&proposal.context.resource.raw["allocationPolicy"]["locations"]).to_vec();
    locations.retain(|it| zones.iter().any(|zone| it["zoneId"] == *zone));
    for zone in zones {
        if locations.iter().all(|it| it["zoneId"] != *zone) {
            locations.push(json!({"zoneId": zone}));
        }
    }
    locations.iter_mut().for_each(|it| put(it, "subnetId", None));
    locations.into()
}
