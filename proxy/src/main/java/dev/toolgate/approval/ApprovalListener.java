package dev.toolgate.approval;

import org.jdbi.v3.core.Handle;

/**
 * Hears of requests inside the transaction that changes them, so that what it stores there is
 * neither lost nor made up. It must be quick, and do no I/O but through the handle.
 */
public interface ApprovalListener {
  void requested(Handle handle, Approval approval);

  /** The request is no longer pending. Called once for each. */
  void settled(Handle handle, Approval approval);
}
