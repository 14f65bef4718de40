-- What each hook has to send, or has sent. While a row is claimed, due_at is when the claim lapses.
CREATE TABLE hook_deliveries (
  id ${serial},
  message_id TEXT NOT NULL,
  hook TEXT NOT NULL,
  approval_id TEXT NOT NULL,
  event TEXT NOT NULL,
  recipient TEXT NOT NULL,
  body TEXT NOT NULL,
  state TEXT NOT NULL,
  attempts INTEGER NOT NULL,
  receipt TEXT,
  created_at BIGINT NOT NULL,
  attempted_at BIGINT NOT NULL,
  due_at BIGINT NOT NULL
);
CREATE INDEX hook_deliveries_state ON hook_deliveries (state, hook);
CREATE INDEX hook_deliveries_approval ON hook_deliveries (approval_id, hook, recipient);
CREATE INDEX hook_deliveries_attempted ON hook_deliveries (hook, attempted_at);

-- Until when a service's rate limit holds a hook back.
CREATE TABLE hook_pauses (
  hook TEXT PRIMARY KEY,
  ends_at BIGINT NOT NULL
);

CREATE TABLE hook_health (
  hook TEXT PRIMARY KEY,
  failing INTEGER NOT NULL
);

CREATE TABLE hook_failures (
  id ${serial},
  hook TEXT NOT NULL,
  failed_at BIGINT NOT NULL,
  approval_id TEXT,
  error TEXT NOT NULL
);

-- Chat messages and button presses that were acted on, so that none counts twice.
CREATE TABLE chat_answers (
  hook TEXT NOT NULL,
  id TEXT NOT NULL,
  heard_at BIGINT NOT NULL,
  PRIMARY KEY (hook, id)
);

-- The gateway's one VAPID key pair.
CREATE TABLE push_key (sealed TEXT NOT NULL);

-- id is the SHA-256 of the endpoint, which is a capability and so is sealed with the browser's keys.
CREATE TABLE push_subscriptions (
  id TEXT PRIMARY KEY,
  user_name TEXT NOT NULL,
  sealed TEXT NOT NULL,
  created_at BIGINT NOT NULL
);
