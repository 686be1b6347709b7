//! Pure readers and writers of the files that users bring and take.

pub mod text;
