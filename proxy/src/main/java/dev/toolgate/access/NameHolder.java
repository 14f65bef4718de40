package dev.toolgate.access;

import org.jdbi.v3.core.Handle;

/** Keeps something under users' names that the next holder of a name must not inherit. */
public interface NameHolder {
  /** Runs in the transaction that frees the name. */
  void release(Handle handle, String user);
}
