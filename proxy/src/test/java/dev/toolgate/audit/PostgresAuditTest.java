package dev.toolgate.audit;

import dev.toolgate.testing.Postgres;

class PostgresAuditTest extends AuditContract {
  @Override
  String url() {
    return Postgres.newDatabase();
  }
}
