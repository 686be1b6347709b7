//! The small files that users bring and take.

use crate::{Error, Result};
use std::{fs::File, io::Read, path::Path};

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

pub fn write_text(path: &Path, text: &str) -> Result<()> {
    std::fs::write(path, text)
        .map_err(|error| Error::invalid(format!("{}: {error}.", path.display())))
}
