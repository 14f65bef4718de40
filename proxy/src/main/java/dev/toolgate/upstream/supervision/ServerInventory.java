package dev.toolgate.upstream.supervision;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.guardian.screen.Injection;
import dev.toolgate.json.Json;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.catalog.Definitions;
import dev.toolgate.upstream.catalog.DeviceStatus;
import dev.toolgate.upstream.catalog.Pins;
import dev.toolgate.upstream.catalog.ServerOffer;
import dev.toolgate.upstream.session.ServerInfo;
import dev.toolgate.upstream.session.ServerList;
import dev.toolgate.upstream.session.ServerUnavailable;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one server lists, and which of its lists must be read again. */
final class ServerInventory {
  private static final Logger LOG = LoggerFactory.getLogger(ServerInventory.class);

  private final ServerConfig server;
  private final Definitions definitions;
  private final CatalogPublisher publisher;
  private final Set<ServerList> stale = ConcurrentHashMap.newKeySet();
  private final Map<ServerList, List<ObjectNode>> lists = new EnumMap<>(ServerList.class);
  private SessionOpener.@Nullable OpenSession source;
  private volatile Map<String, Tool> tools = Map.of();

  ServerInventory(ServerConfig server, Pins pins, CatalogPublisher publisher) {
    this.server = server;
    this.definitions = new Definitions(server, pins);
    this.publisher = publisher;
  }

  /** Returns whether the notification is about a list. Does not block. */
  boolean heard(String notification) {
    List<ServerList> changed =
        Stream.of(ServerList.values()).filter(list -> list.changedBy(notification)).toList();
    stale.addAll(changed);
    return !changed.isEmpty();
  }

  void doubtAll() {
    stale.addAll(EnumSet.allOf(ServerList.class));
  }

  boolean stale() {
    return !stale.isEmpty();
  }

  /** Whether the tool, as the gate judged it, is what the server offers now. Does not block. */
  boolean stillOffers(Tool judged) {
    Tool now = tools.get(judged.name());
    return now != null
        && !now.withheld()
        && now.digest().equals(judged.digest())
        && now.server().digest().equals(judged.server().digest())
        && now.confined() == judged.confined()
        && now.device() == judged.device();
  }

  void restore() {
    publisher.publish(ServerOffer.remembered(server, definitions.remembered()));
  }

  /** Reads the stale lists. Of the lists, only a failure of the tools fails the refresh. */
  void refresh(SessionOpener.OpenSession open) throws ServerUnavailable {
    Map<ServerList, List<ObjectNode>> read = new EnumMap<>(ServerList.class);
    for (ServerList list : ServerList.values()) {
      try {
        if (stale.remove(list)) {
          read.put(list, list.read(server.name(), open.session(), open.info()));
        }
      } catch (ServerUnavailable e) {
        if (list == ServerList.TOOLS || open.session().ended()) {
          throw e;
        }
        LOG.warn(
            "Server {}: its {} could not be listed",
            server.name(),
            list.name().toLowerCase(Locale.ROOT));
      }
    }
    synchronized (this) {
      lists.putAll(read);
      source = open;
      publish(open);
    }
  }

  synchronized void pinsMoved() {
    definitions.pinsMoved();
    if (source != null) {
      publish(source);
    }
  }

  private void publish(SessionOpener.OpenSession open) {
    ServerInfo info = open.info();
    DeviceStatus device = DeviceStatus.of(server, info.capabilities());
    boolean mirrored = open.session().stateless() && open.session().transport().streamsPerRequest();
    List<Tool> offered = definitions.tools(list(ServerList.TOOLS), device, mirrored);
    tools = offered.stream().collect(Collectors.toMap(Tool::name, tool -> tool));
    // Instructions reach every client's model, and are not pinned, so suspect ones are not passed
    // on.
    boolean suspect = Injection.in(Json.object().put("description", info.instructions())) != null;
    publisher.publish(
        new ServerOffer(
            server,
            true,
            offered,
            list(ServerList.PROMPTS),
            list(ServerList.RESOURCES),
            list(ServerList.TEMPLATES),
            info.has("resources"),
            suspect ? "" : info.instructions()));
  }

  private List<ObjectNode> list(ServerList list) {
    return lists.getOrDefault(list, List.of());
  }
}
