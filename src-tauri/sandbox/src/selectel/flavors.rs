//! Machine sizes. A custom flavor is never listed, but can be read by its id.

use serde_json::{Value, json};

use crate::wire::{Answer, Reply};

/// Name, id, vCPUs, GiB of memory and GiB of local disk.
const LISTED: [(&str, &str, u32, u32, u32); 9] = [
    ("SL1.1-2048", "1011", 1, 2, 0),
    ("SL1.2-4096", "1013", 2, 4, 0),
    ("SL1.2-8192", "1014", 2, 8, 0),
    ("SL1.4-16384", "1016", 4, 16, 0),
    ("SL1.8-32768", "1019", 8, 32, 0),
    ("SL1.4-16384-128", "1316", 4, 16, 128),
    ("RAM1.8-65536", "4013", 8, 64, 0),
    ("RAM1.16-131072", "4014", 16, 128, 0),
    ("GL2.8-32768-0-1GPU", "3021", 8, 32, 0),
];

/// A custom flavor's id ends in its size, so none has to be stored.
const CUSTOM_PREFIX: &str = "6d1f0c3a-84b7-4e52-9a60-";

pub struct Flavor {
    pub id: String,
    name: String,
    pub vcpus: u32,
    pub ram_mb: u32,
    pub disk_gb: u32,
}

impl Flavor {
    pub fn custom(vcpus: u32, ram_mb: u32) -> Self {
        let id = format!("{CUSTOM_PREFIX}{vcpus:04x}{ram_mb:08x}");
        Self { id, name: format!("mks-custom-{vcpus}-{ram_mb}"), vcpus, ram_mb, disk_gb: 0 }
    }

    pub fn find(id: &str) -> Option<Self> {
        if let Some(size) = id.strip_prefix(CUSTOM_PREFIX).filter(|size| size.len() == 12) {
            let size = u64::from_str_radix(size, 16).ok()?;
            return Some(Self::custom((size >> 32) as u32, size as u32));
        }
        let (name, id, vcpus, gib, disk_gb) = LISTED.into_iter().find(|listed| listed.1 == id)?;
        Some(Self { id: id.into(), name: name.into(), vcpus, ram_mb: gib * 1024, disk_gb })
    }

    pub fn has_gpu(&self) -> bool {
        self.name.ends_with("GPU")
    }

    fn json(self) -> Value {
        json!({"id": self.id, "name": self.name, "vcpus": self.vcpus, "ram": self.ram_mb, "disk": self.disk_gb})
    }
}

pub fn serve(id: &str) -> Answer {
    if id == "detail" {
        let flavors = LISTED.iter().filter_map(|listed| Flavor::find(listed.1));
        return Ok(Reply::wrap("flavors", flavors.map(Flavor::json).collect::<Value>()));
    }
    let missing = || {
        Reply::new(
            404,
            json!({"itemNotFound": {"code": 404, "message": format!("Flavor {id} could not be found.")}}),
        )
    };
    Ok(Reply::wrap("flavor", Flavor::find(id).ok_or_else(missing)?.json()))
}
