CREATE TABLE approvals (
  seq ${serial},
  id TEXT NOT NULL UNIQUE,
  status TEXT NOT NULL,
  connection TEXT NOT NULL,
  connection_id TEXT NOT NULL,
  requester TEXT NOT NULL,
  sender TEXT,
  channel TEXT,
  session TEXT,
  server TEXT NOT NULL,
  tool TEXT NOT NULL,
  digest TEXT NOT NULL,
  basis TEXT NOT NULL,
  definition TEXT NOT NULL,
  rule TEXT NOT NULL,
  risk TEXT NOT NULL,
  hard INTEGER NOT NULL,
  approvers TEXT NOT NULL,
  quorum INTEGER NOT NULL,
  timeout BIGINT NOT NULL,
  second_factor INTEGER NOT NULL,
  created_at BIGINT NOT NULL,
  expires_at BIGINT NOT NULL,
  approved_by TEXT NOT NULL,
  decided_by TEXT,
  note TEXT,
  -- Both sealed.
  details TEXT NOT NULL,
  arguments TEXT NOT NULL
);
CREATE INDEX approvals_digest ON approvals (digest);
CREATE INDEX approvals_status ON approvals (status, connection_id);
CREATE INDEX approvals_requester ON approvals (requester, seq);

CREATE TABLE allowances (
  id TEXT PRIMARY KEY,
  scope TEXT NOT NULL,
  connection TEXT NOT NULL,
  connection_id TEXT NOT NULL,
  requester TEXT NOT NULL,
  sender TEXT,
  session TEXT,
  server TEXT NOT NULL,
  tool TEXT NOT NULL,
  fingerprint TEXT,
  path_prefix TEXT,
  covers TEXT NOT NULL,
  granted_by TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  active_at BIGINT NOT NULL
);
CREATE INDEX allowances_tool ON allowances (connection_id, tool);

CREATE TABLE escalations (
  connection_id TEXT PRIMARY KEY,
  level TEXT NOT NULL,
  mode TEXT NOT NULL,
  failures INTEGER NOT NULL,
  successes INTEGER NOT NULL
);

-- One row for each call that may still be continued with the input its server asked for.
CREATE TABLE continuations (
  id TEXT PRIMARY KEY,
  expires_at BIGINT NOT NULL
);
