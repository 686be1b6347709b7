//! Linked states, and the replacements that they have to catch up with.

use super::{Columns, Json, Store, all, first};
use crate::{Result, Topic, iac::Link};
use nodeyard_clouds::iac::Held;
use nodeyard_model::{Ref, Resource};
use rusqlite::params;

pub struct StoredLink {
    pub id: u32,
    pub link: Link,
    pub held: Vec<Held>,
}

pub struct Succession {
    pub old: Ref,
    pub new: Ref,
    /// The link and the address at which a state held the old group, until it has caught up.
    pub owed: Option<(u32, String)>,
}

impl Store {
    pub fn links(&self) -> Result<Vec<StoredLink>> {
        all(&self.data.lock(), "SELECT * FROM links ORDER BY path", [], |row| {
            Ok(StoredLink { id: row.get("id")?, link: row.json("link")?, held: row.json("held")? })
        })
    }

    /// Differs whenever the links do.
    pub fn links_stamp(&self) -> Result<String> {
        let sql = "SELECT ifnull(group_concat(id || ':' || version), '') FROM links";
        Ok(first(&self.data.lock(), sql, [], |row| row.get(0))?.unwrap_or_default())
    }

    /// A path that is linked already keeps its id.
    pub fn add_link(&self, link: &Link, held: &[Held]) -> Result<u32> {
        let sql = "INSERT INTO links (path, version, link, held) VALUES (?1, 1, ?2, ?3)
            ON CONFLICT (path) DO UPDATE SET version = version + 1, link = ?2, held = ?3 RETURNING id";
        let values = params![link.path.to_string_lossy(), Json(link), Json(held)];
        let id = self.data.lock().query_row(sql, values, |row| row.get(0))?;
        self.announce(Topic::Fleet);
        Ok(id)
    }

    /// With no `held`, what was read last stays. A link that has been removed stays removed.
    pub fn update_link(&self, id: u32, link: &Link, held: Option<&[Held]>) -> Result<()> {
        let sql =
            "UPDATE links SET version = version + 1, link = ?, held = ifnull(?, held) WHERE id = ?";
        self.data.lock().execute(sql, params![Json(link), held.map(Json), id])?;
        self.announce(Topic::Fleet);
        Ok(())
    }

    pub fn remove_link(&self, id: u32) -> Result<()> {
        self.data.lock().execute("DELETE FROM links WHERE id = ?", [id])?;
        self.announce(Topic::Fleet);
        Ok(())
    }

    /// The resources that changed, came or went after a revision, each with its own.
    pub fn references_since(&self, revision: i64) -> Result<Vec<(Ref, i64)>> {
        let read = |row: &rusqlite::Row| Ok((row.get::<_, String>(0)?.into(), row.get(1)?));
        let sql = "SELECT ref, revision FROM resources WHERE revision > ?";
        self.in_cache(|db| all(db, sql, [revision], read))
    }

    /// A cached resource, with none of what surrounds it.
    pub fn resource_alone(&self, reference: &Ref) -> Result<Option<Resource>> {
        let sql = "SELECT resource FROM resources JOIN documents USING (id) WHERE ref = ?";
        self.in_cache(|db| first(db, sql, [reference.as_str()], |row| row.json("resource")))
    }

    pub fn successions(&self) -> Result<Vec<Succession>> {
        all(&self.data.lock(), "SELECT * FROM successions ORDER BY old", [], |row| {
            Ok(Succession {
                old: row.get::<_, String>("old")?.into(),
                new: row.get::<_, String>("new")?.into(),
                owed: Option::zip(row.get("link")?, row.get("address")?),
            })
        })
    }

    pub fn save_succession(&self, Succession { old, new, owed }: &Succession) -> Result<()> {
        let (link, address) = owed.clone().unzip();
        let values = params![old.as_str(), new.as_str(), link, address];
        self.data.lock().execute("REPLACE INTO successions VALUES (?, ?, ?, ?)", values)?;
        self.announce(Topic::Fleet);
        Ok(())
    }
}
