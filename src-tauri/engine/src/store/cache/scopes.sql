CREATE TABLE scopes (
    scope TEXT PRIMARY KEY,
    account TEXT NOT NULL,
    -- The folder or project that the user chose, which this listing covers a part of.
    chosen TEXT NOT NULL,
    listed_at INTEGER,
    ever_whole INTEGER NOT NULL DEFAULT 0,
    failed INTEGER NOT NULL DEFAULT 0,
    problems TEXT NOT NULL DEFAULT '[]'
) STRICT;

CREATE TABLE lookups (
    -- A cluster, or a scope for the resources that are in none.
    place TEXT NOT NULL,
    name TEXT NOT NULL,
    choices TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (place, name)
) STRICT;
