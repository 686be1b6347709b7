//! Taint effects as the APIs made from protocol buffers spell them. One that is not known passes
//! both ways as it is.

/// Kubernetes' spelling, then theirs.
const SPELLINGS: [(&str, &str); 3] = [
    ("NoSchedule", "NO_SCHEDULE"),
    ("PreferNoSchedule", "PREFER_NO_SCHEDULE"),
    ("NoExecute", "NO_EXECUTE"),
];

pub fn to_enum(effect: &str) -> &str {
    SPELLINGS.iter().find(|(ours, _)| *ours == effect).map_or(effect, |(_, theirs)| theirs)
}

pub fn from_enum(effect: &str) -> &str {
    SPELLINGS.iter().find(|(_, theirs)| *theirs == effect).map_or(effect, |(ours, _)| ours)
}
