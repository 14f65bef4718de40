package dev.toolgate.approval;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.access.NameHolder;
import dev.toolgate.json.Json;
import jakarta.inject.Singleton;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * Files a deleted user's requests, votes and answers under a name that nobody can have, since it
 * holds a slash.
 */
@Singleton
public final class FormerPeople implements NameHolder {
  private static final String MARK = "/deleted";

  /** A requester's or an approver's name as people are shown it. */
  public static String shown(String name) {
    return name.replace(MARK, " (deleted)");
  }

  @Override
  public void release(Handle handle, String user) {
    String former = user + MARK;
    handle.execute("UPDATE approvals SET requester = ? WHERE requester = ?", former, user);
    handle.execute("UPDATE approvals SET decided_by = ? WHERE decided_by = ?", former, user);
    List<String> lists =
        handle
            .select(
                "SELECT DISTINCT approved_by FROM approvals WHERE REPLACE(approved_by, ?, '') <> approved_by",
                Json.text(TextNode.valueOf(user)))
            .mapTo(String.class)
            .list();
    // One statement for each distinct list of voters, of which there are few.
    for (String list : lists) {
      List<String> renamed =
          Json.read(list)
              .valueStream()
              .map(JsonNode::asText)
              .map(name -> name.equals(user) ? former : name)
              .toList();
      handle.execute(
          "UPDATE approvals SET approved_by = ? WHERE approved_by = ?",
          Json.text(Json.array(renamed)),
          list);
    }
  }
}
