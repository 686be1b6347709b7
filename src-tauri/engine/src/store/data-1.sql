CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
-- Names this folder's key in the OS keyring, so that folders never share one.
INSERT INTO settings VALUES ('vault', lower(hex(randomblob(8))));

CREATE TABLE accounts (name TEXT PRIMARY KEY, account TEXT NOT NULL, sealed BLOB) STRICT;

-- A preset is a draft too.
CREATE TABLE drafts (ref TEXT PRIMARY KEY, draft TEXT NOT NULL, saved_at INTEGER NOT NULL) STRICT;

-- Sensitive values that drafts and runs hold stand-ins for.
CREATE TABLE secrets (stand_in TEXT PRIMARY KEY, sealed BLOB NOT NULL, kept_at INTEGER NOT NULL) STRICT;

CREATE TABLE nicknames (ref TEXT PRIMARY KEY, name TEXT NOT NULL) STRICT;

-- `before` and `after` hold the values of the fields that changed.
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    ref TEXT NOT NULL,
    at INTEGER NOT NULL,
    happened TEXT NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL
) STRICT;
CREATE INDEX history_by_ref ON history (ref);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    plan TEXT NOT NULL,
    reason TEXT,
    timeout_minutes INTEGER,
    cancel_asked INTEGER NOT NULL DEFAULT 0,
    -- Where its steps join a queue once it has been moved up. Until then, its id says.
    position INTEGER,
    started_at INTEGER NOT NULL,
    open_steps INTEGER NOT NULL
) STRICT;
CREATE INDEX unfinished_runs ON runs (id) WHERE open_steps > 0;

CREATE TABLE run_subjects (
    run INTEGER NOT NULL REFERENCES runs,
    ref TEXT NOT NULL,
    timeline TEXT,
    PRIMARY KEY (ref, run)
) STRICT;

-- Append-only.
CREATE TABLE journal (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    step INTEGER NOT NULL,
    at INTEGER NOT NULL,
    state TEXT NOT NULL
) STRICT;
CREATE INDEX journal_by_step ON journal (run, step);

-- The steps that wait for, or hold, a group or cluster that takes one write at a time.
CREATE TABLE queue (
    run INTEGER NOT NULL REFERENCES runs,
    step INTEGER NOT NULL,
    unit TEXT NOT NULL,
    position INTEGER NOT NULL,
    PRIMARY KEY (run, step)
) STRICT;

-- Operations that were started elsewhere.
CREATE TABLE operations (
    ref TEXT NOT NULL,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    running INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    operation TEXT NOT NULL,
    timeline TEXT NOT NULL,
    PRIMARY KEY (ref, id)
) STRICT;
CREATE INDEX operations_by_age ON operations (running, started_at);

-- The operations of our own dry runs, which a cloud lists like any others.
CREATE TABLE rehearsals (operation TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
