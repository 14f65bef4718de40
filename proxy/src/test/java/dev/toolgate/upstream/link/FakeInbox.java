package dev.toolgate.upstream.link;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.json.Json;
import dev.toolgate.text.Visible;
import dev.toolgate.upstream.Outcome;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Records what it is given, in order. */
public final class FakeInbox implements Inbox {
  public final List<String> heard = new CopyOnWriteArrayList<>();

  @Override
  public void received(JsonNode message, OutgoingMessage cause) {
    heard.add(Visible.shortened(Json.text(message), 30));
  }

  @Override
  public void unreadable(long id, Outcome outcome) {
    heard.add(id + " " + outcome);
  }

  @Override
  public void ended(TransportEnding ending) {
    heard.add(ending.reason());
  }
}
