-- +goose Up

-- A network's score on the test rows, as JSON. Null where there were none, and on older fronts.
ALTER TABLE front_points ADD COLUMN test TEXT;
