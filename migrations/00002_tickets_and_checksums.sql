-- +goose Up

-- Work names its River queue, and the one ticket that it has there.
ALTER TABLE jobs ADD COLUMN queue TEXT NOT NULL DEFAULT 'long';
ALTER TABLE jobs ADD COLUMN ticket BIGINT NOT NULL DEFAULT 0;

-- Workers issue a new ticket for a job that has none, and a job that resumes issues new batches.
DELETE FROM river_job WHERE kind IN ('job', 'batch');
DELETE FROM batches;
ALTER TABLE batches RENAME COLUMN trials TO tasks;
ALTER TABLE batches ADD COLUMN queue TEXT NOT NULL DEFAULT '';
ALTER TABLE batches ADD COLUMN ticket BIGINT NOT NULL DEFAULT 0;

-- Null in the chunks that are older than this column.
ALTER TABLE chunks ADD COLUMN checksum BIGINT;
