-- Ids sort by time of creation only byte by byte, which is how SQLite compares.
-- The columns that are joined to them follow, so that their indexes still serve.
ALTER TABLE datasets ALTER id TYPE TEXT COLLATE "C";
ALTER TABLE networks ALTER id TYPE TEXT COLLATE "C";
ALTER TABLE jobs ALTER id TYPE TEXT COLLATE "C", ALTER network_id TYPE TEXT COLLATE "C";
ALTER TABLE chunks ALTER holder_id TYPE TEXT COLLATE "C";
