-- Sessions of clients that begin with initialize. capabilities and subscriptions are JSON objects.
CREATE TABLE mcp_session (
  id TEXT PRIMARY KEY,
  connection TEXT NOT NULL,
  revision TEXT NOT NULL,
  capabilities TEXT NOT NULL,
  log_level TEXT,
  subscriptions TEXT NOT NULL,
  opened_at BIGINT NOT NULL,
  seen_at BIGINT NOT NULL
);
CREATE INDEX mcp_session_by_connection ON mcp_session (connection, seen_at);

-- Sealed messages on their way to the replica that holds a call.
CREATE TABLE replica_mail (
  id ${serial},
  address TEXT NOT NULL,
  sealed TEXT NOT NULL,
  posted_at BIGINT NOT NULL
);
