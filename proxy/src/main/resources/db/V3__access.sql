-- What a user signs in with. The user's role and the rest are a configuration entry.
CREATE TABLE accounts (
  name TEXT PRIMARY KEY,
  handle TEXT NOT NULL UNIQUE,
  config_file TEXT NOT NULL,
  token_hash TEXT UNIQUE,
  password_hash TEXT,
  sealed_totp TEXT
);

CREATE TABLE passkeys (
  id TEXT PRIMARY KEY,
  account TEXT NOT NULL REFERENCES accounts (name) ON DELETE CASCADE,
  label TEXT NOT NULL,
  public_key TEXT NOT NULL,
  signature_count BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  used_at BIGINT
);

CREATE TABLE console_sessions (
  hash TEXT PRIMARY KEY,
  account TEXT NOT NULL REFERENCES accounts (name) ON DELETE CASCADE,
  csrf_hash TEXT NOT NULL,
  expires_at BIGINT NOT NULL
);

CREATE TABLE enrolment_links (
  hash TEXT PRIMARY KEY,
  account TEXT NOT NULL UNIQUE REFERENCES accounts (name) ON DELETE CASCADE,
  purpose TEXT NOT NULL,
  expires_at BIGINT NOT NULL
);

-- Authenticator codes and passkey challenges that have been used, kept until they are too old anyway.
CREATE TABLE spent_proofs (
  hash TEXT PRIMARY KEY,
  expires_at BIGINT NOT NULL
);

CREATE TABLE throttles (
  hash TEXT PRIMARY KEY,
  failures INTEGER NOT NULL,
  failed_at BIGINT NOT NULL
);

CREATE TABLE oauth_clients (
  id TEXT PRIMARY KEY,
  secret_hash TEXT,
  metadata TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  consented_at BIGINT
);

-- A consent. Exchanging its code makes the connection whose id is this row's.
CREATE TABLE oauth_grants (
  id TEXT PRIMARY KEY,
  account TEXT NOT NULL REFERENCES accounts (name) ON DELETE CASCADE,
  client_id TEXT NOT NULL,
  consent TEXT NOT NULL,
  code_hash TEXT NOT NULL UNIQUE,
  family_hash TEXT UNIQUE,
  refresh_hash TEXT,
  expires_at BIGINT NOT NULL
);

CREATE TABLE oauth_access_tokens (
  hash TEXT PRIMARY KEY,
  grant_id TEXT NOT NULL REFERENCES oauth_grants (id) ON DELETE CASCADE,
  expires_at BIGINT NOT NULL
);
CREATE INDEX oauth_access_tokens_grant ON oauth_access_tokens (grant_id);
