package dev.toolgate.approval;

class SqliteApprovalTest extends ApprovalContract {
  @Override
  String database() {
    return "";
  }
}
