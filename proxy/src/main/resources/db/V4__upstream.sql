-- A tool's accepted definition, and the different one that its server offers now, if any.
CREATE TABLE tool_pins (
  server TEXT NOT NULL,
  tool TEXT NOT NULL,
  digest TEXT NOT NULL,
  definition TEXT NOT NULL,
  changed_digest TEXT,
  changed_definition TEXT,
  offered INTEGER NOT NULL,
  PRIMARY KEY (server, tool)
);

-- The OAuth client and tokens with which the gateway uses a server. A replica claims a refresh by
-- setting claimed_until, because a refresh token may work only once.
CREATE TABLE server_grants (
  server TEXT PRIMARY KEY,
  sealed TEXT NOT NULL,
  claimed_until BIGINT NOT NULL
);

-- Sign-ins that an admin has begun.
CREATE TABLE server_sign_ins (
  state_hash TEXT PRIMARY KEY,
  sealed TEXT NOT NULL,
  expires_at BIGINT NOT NULL
);
