//! The cache is disposable; the data file never is.

use crate::{profiles::yandex, world::*};
use nodeyard_engine::{Code, Engine, form::FormAction};
use std::fs;

/// A copy of a data folder that no connection has open.
async fn closed_copy(world: &World) -> tempfile::TempDir {
    world.engine.close().await;
    let copy = tempfile::TempDir::new().unwrap();
    for name in ["nodeyard.db", "cache.db"] {
        let db = rusqlite::Connection::open(world.data_dir().join(name)).unwrap();
        db.execute("VACUUM INTO ?", [copy.path().join(name).to_str()]).unwrap();
    }
    copy
}

#[tokio::test(flavor = "multi_thread")]
async fn a_broken_cache_is_rebuilt_and_nothing_else_is_lost() {
    let world = World::new(yandex(), false).await;
    let group = &world.fixed.reference;
    let run = world.apply(&world.fixed, &world.harmless()).await.summary.id;
    world
        .engine
        .edit(group, FormAction::Enter { field: "labels".into(), text: "c=d".into() })
        .await
        .unwrap();
    let history = world.engine.history(group).unwrap().len();
    let copy = closed_copy(&world).await;
    fs::write(copy.path().join("cache.db"), "not a database, not at all, not even close").unwrap();

    let world = World { engine: Engine::open(copy.path()).unwrap(), ..world };
    assert_eq!(world.engine.rows("").unwrap(), []);
    world.sign_in().await.unwrap();
    world.sync().await;
    let group = &world.fixed.reference;
    assert_eq!(world.engine.group(group).unwrap().drafted, 1);
    assert_eq!(world.engine.history(group).unwrap().len(), history);
    assert_eq!(world.engine.runs(Some(group)).unwrap()[0].id, run);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_newer_or_broken_data_file_is_refused_and_left_untouched() {
    let copy = closed_copy(&World::new(yandex(), false).await).await;
    let file = copy.path().join("nodeyard.db");
    rusqlite::Connection::open(&file).unwrap().pragma_update(None, "user_version", 999).unwrap();
    let newer = fs::read(&file).unwrap();

    for (content, cause) in [(newer, "newer Nodeyard"), (vec![7; 8192], "cannot be read")] {
        fs::write(&file, &content).unwrap();
        let error = Engine::open(copy.path()).err().unwrap();
        assert_eq!(error.code, Code::Storage);
        assert_mentions(error, cause);
        assert_eq!(fs::read(&file).unwrap(), content);
    }
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn the_data_folder_is_its_owners_alone() {
    use std::os::unix::fs::PermissionsExt;
    let world = World::new(yandex(), false).await;
    for entry in fs::read_dir(world.data_dir()).unwrap().map(Result::unwrap) {
        assert_eq!(entry.metadata().unwrap().permissions().mode() & 0o077, 0, "{entry:?}");
    }
}
