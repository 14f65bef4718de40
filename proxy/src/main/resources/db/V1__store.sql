-- Has no rows: a writer locks it so that writers take turns.
CREATE TABLE write_lock (held INTEGER NOT NULL);

CREATE TABLE key_check (sealed TEXT NOT NULL);

CREATE TABLE leases (
  name TEXT PRIMARY KEY,
  holder TEXT NOT NULL,
  expires_at BIGINT NOT NULL
);

-- Configuration entries made through the API, as sealed JSON in the file's own shape.
CREATE TABLE settings (
  section TEXT NOT NULL,
  name TEXT NOT NULL,
  sealed TEXT NOT NULL,
  PRIMARY KEY (section, name)
);

CREATE TABLE settings_revision (revision BIGINT NOT NULL);
INSERT INTO settings_revision VALUES (0);

-- The log has no index but its key, because each one would slow every call. audit_summary serves instead.
CREATE TABLE audit (
  seq ${numbered},
  time BIGINT NOT NULL,
  type TEXT NOT NULL,
  connection TEXT,
  tool TEXT,
  arguments TEXT,
  detail TEXT NOT NULL,
  hash TEXT NOT NULL
);

-- The last record that retention has pruned; the chain goes on from it.
CREATE TABLE audit_checkpoint (
  seq BIGINT NOT NULL,
  hash TEXT NOT NULL
);
INSERT INTO audit_checkpoint VALUES (0, '');

-- What each full block of 1024 records holds.
CREATE TABLE audit_summary (
  block BIGINT NOT NULL,
  hour BIGINT NOT NULL,
  type TEXT NOT NULL,
  connection TEXT,
  tool TEXT,
  records BIGINT NOT NULL
);
CREATE INDEX audit_summary_block ON audit_summary (block);
CREATE INDEX audit_summary_hour ON audit_summary (hour, type, records);
