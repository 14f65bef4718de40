package dev.toolgate.approval;

import dev.toolgate.access.NameHolder;
import jakarta.inject.Singleton;
import org.jdbi.v3.core.Handle;

/** Files a deleted user's requests under a name that nobody can have, since it holds a slash. */
@Singleton
final class FormerRequesters implements NameHolder {
  @Override
  public void release(Handle handle, String user) {
    handle.execute(
        "UPDATE approvals SET requester = ? WHERE requester = ?", user + "/deleted", user);
  }
}
