//! A file's bytes as text.

/// UTF-8, or UTF-16 where a byte-order mark says so, as PowerShell writes it.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
