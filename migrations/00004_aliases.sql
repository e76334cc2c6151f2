-- +goose Up

CREATE TABLE aliases (
    name       TEXT PRIMARY KEY,
    network_id TEXT NOT NULL,
    version    BIGINT NOT NULL, -- 1, and one more for each move
    updated_at TIMESTAMP NOT NULL
);

-- Every network that an alias has named, which may be gone.
CREATE TABLE alias_versions (
    name       TEXT NOT NULL REFERENCES aliases ON DELETE CASCADE,
    version    BIGINT NOT NULL,
    network_id TEXT NOT NULL,
    created_at TIMESTAMP NOT NULL,
    PRIMARY KEY (name, version)
);
