-- +goose Up

-- The earlier datasets and networks that a job works out its split from.
CREATE TABLE lineage (
    job_id      TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
    ancestor_id TEXT NOT NULL,
    PRIMARY KEY (job_id, ancestor_id)
);
CREATE INDEX lineage_by_ancestor ON lineage (ancestor_id);
