-- +goose Up

-- Ids sort by time of creation. Times are UTC.

CREATE TABLE datasets (
    id          TEXT PRIMARY KEY,
    name        TEXT NOT NULL,
    description BYTEA NOT NULL,
    ready       BOOLEAN NOT NULL, -- false while its chunks are being written or deleted
    created_at  TIMESTAMP NOT NULL
);
CREATE INDEX datasets_by_name ON datasets (name, id);

CREATE TABLE networks (
    id         TEXT PRIMARY KEY,
    job_id     TEXT NOT NULL,    -- the job that made it, which may be gone
    dataset_id TEXT NOT NULL,
    spec       BYTEA,            -- of the job that trained it on a table, even if it was edited since
    kept       BOOLEAN NOT NULL, -- false for a champion that goes when its job does
    structure  TEXT NOT NULL,
    created_at TIMESTAMP NOT NULL
);
CREATE INDEX networks_by_job ON networks (job_id);
CREATE INDEX networks_listed ON networks (kept, id);

CREATE TABLE jobs (
    id           TEXT PRIMARY KEY,
    kind         TEXT NOT NULL,
    status       TEXT NOT NULL,
    spec         BYTEA NOT NULL,
    warnings     TEXT,
    progress     TEXT NOT NULL,
    result       BYTEA,
    failure      TEXT NOT NULL,
    memory       BIGINT NOT NULL,
    seconds      DOUBLE PRECISION NOT NULL,
    dataset_id   TEXT NOT NULL,
    network_id   TEXT NOT NULL,
    parent_id    TEXT NOT NULL,
    request_key  BYTEA UNIQUE,
    request_hash BYTEA,
    owner        TEXT NOT NULL,  -- the worker that holds the lease, or ''
    platform     TEXT NOT NULL,
    attempts     INTEGER NOT NULL,
    cancelling   BOOLEAN NOT NULL,
    created_at   TIMESTAMP NOT NULL,
    started_at   TIMESTAMP,
    finished_at  TIMESTAMP
);
CREATE INDEX jobs_by_status ON jobs (status, id);
CREATE INDEX jobs_by_dataset ON jobs (dataset_id);
CREATE INDEX jobs_by_network ON jobs (network_id);

-- The large values of datasets, networks and jobs, in pieces.
CREATE TABLE chunks (
    holder_id TEXT NOT NULL,
    name      TEXT NOT NULL,
    piece     INTEGER NOT NULL,
    data      BYTEA NOT NULL,
    PRIMARY KEY (holder_id, name, piece)
);

CREATE TABLE stats (
    job_id TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
    step   BIGINT NOT NULL,
    stat   TEXT NOT NULL,
    PRIMARY KEY (job_id, step)
);

CREATE TABLE generations (
    job_id      TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
    step        BIGINT NOT NULL,
    champion_id TEXT NOT NULL,
    members     BYTEA NOT NULL, -- compressed JSON
    PRIMARY KEY (job_id, step)
);

CREATE TABLE front_points (
    job_id     TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
    place      INTEGER NOT NULL,
    network_id TEXT NOT NULL,
    parameters BIGINT NOT NULL,
    bytes      BIGINT NOT NULL,
    error      DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (job_id, place)
);

CREATE TABLE workers (
    id        TEXT PRIMARY KEY,
    platform  TEXT NOT NULL,
    slots     INTEGER NOT NULL,
    memory    BIGINT NOT NULL,
    heartbeat BIGINT NOT NULL -- milliseconds since 1970, by the database's clock
);

CREATE TABLE batches (
    id       TEXT PRIMARY KEY,
    job_id   TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
    owner    TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    trials   BYTEA NOT NULL,
    results  BYTEA
);
CREATE INDEX batches_by_job ON batches (job_id);
