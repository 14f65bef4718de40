package dev.toolgate.audit;

class SqliteAuditTest extends AuditContract {
  @Override
  String url() {
    return null;
  }
}
