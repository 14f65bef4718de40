package dev.toolgate.approval;

import dev.toolgate.testing.Postgres;

class PostgresApprovalTest extends ApprovalContract {
  @Override
  String database() {
    return Postgres.yaml();
  }
}
