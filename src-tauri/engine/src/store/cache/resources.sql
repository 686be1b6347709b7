-- Every start reads this table whole, so what is bulky stands apart in `documents`.
CREATE TABLE resources (
    id INTEGER PRIMARY KEY,
    ref TEXT NOT NULL UNIQUE,
    scope TEXT NOT NULL,
    -- Grows with every write, so a reader can ask for what it has not seen.
    revision INTEGER NOT NULL,
    -- An unchanged listing leaves this alone: the scope's listed_at speaks for the resource,
    -- unless that listing missed it.
    read_at INTEGER NOT NULL,
    missed INTEGER NOT NULL,
    -- Null where the nodes came with the resource, and so share its age.
    nodes_at INTEGER,
    -- The rest is null once the resource is gone.
    digest INTEGER,
    cluster TEXT,
    has_nodes INTEGER,
    checkup BLOB,
    row BLOB
) STRICT;
CREATE INDEX resources_by_scope ON resources (scope, ref, digest, read_at, missed);
CREATE INDEX resources_by_cluster ON resources (cluster);
CREATE INDEX resources_by_revision ON resources (revision);

-- Only of resources that exist: replacing a resource's row deletes its document.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY REFERENCES resources ON DELETE CASCADE,
    nodes TEXT,
    resource TEXT NOT NULL
) STRICT;
