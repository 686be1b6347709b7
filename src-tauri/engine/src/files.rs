//! The small files that users bring and take.

use crate::{Error, Result};
use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

const LARGEST_FILE: u64 = 1 << 20;

pub fn read_text(path: &Path) -> Result<String> {
    let unusable = |why: String| Error::invalid(format!("{}: {why}.", path.display()));
    let mut bytes = vec![];
    File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| unusable(error.to_string()))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(unusable("The file is over the limit of 1 MiB".into()));
    }
    Ok(nodeyard_formats::text::decode(&bytes))
}

/// A path that was typed in the window, where no shell expands `~` and no working folder is in sight.
pub fn typed_path(path: &Path) -> Result<PathBuf> {
    match path.strip_prefix("~").ok().zip(dirs::home_dir()) {
        Some((rest, home)) => Ok(home.join(rest)),
        None if path.is_absolute() => Ok(path.into()),
        None => Err(Error::invalid(format!("{} is not a full path.", path.display()))),
    }
}
