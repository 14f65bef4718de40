package dev.toolgate.upstream.supervision;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.guardian.screen.Injection;
import dev.toolgate.json.Json;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.catalog.Definitions;
import dev.toolgate.upstream.catalog.DeviceStatus;
import dev.toolgate.upstream.catalog.Offer;
import dev.toolgate.upstream.catalog.Pins;
import dev.toolgate.upstream.session.Peer;
import dev.toolgate.upstream.session.ServerList;
import dev.toolgate.upstream.session.Unavailable;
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
final class Inventory {
  private static final Logger LOG = LoggerFactory.getLogger(Inventory.class);

  private final ServerConfig server;
  private final Definitions definitions;
  private final CatalogPublisher directory;
  private final Set<ServerList> stale = ConcurrentHashMap.newKeySet();
  private final Map<ServerList, List<ObjectNode>> lists = new EnumMap<>(ServerList.class);
  private SessionOpener.@Nullable Line source;
  private volatile Map<String, Tool> tools = Map.of();

  Inventory(ServerConfig server, Pins pins, CatalogPublisher directory) {
    this.server = server;
    this.definitions = new Definitions(server, pins);
    this.directory = directory;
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
    directory.publish(Offer.remembered(server, definitions.remembered()));
  }

  /** Reads the stale lists. Only the tools are indispensable. */
  void refresh(SessionOpener.Line line) throws Unavailable {
    Map<ServerList, List<ObjectNode>> read = new EnumMap<>(ServerList.class);
    for (ServerList list : ServerList.values()) {
      try {
        if (stale.remove(list)) {
          read.put(list, list.read(server.name(), line.session(), line.peer()));
        }
      } catch (Unavailable e) {
        if (list == ServerList.TOOLS || line.session().ended()) {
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
      source = line;
      publish(line);
    }
  }

  synchronized void pinsMoved() {
    definitions.pinsMoved();
    if (source != null) {
      publish(source);
    }
  }

  private void publish(SessionOpener.Line line) {
    Peer peer = line.peer();
    DeviceStatus device = DeviceStatus.of(server, peer.capabilities());
    boolean mirrored = line.session().stateless() && line.session().transport().streamsPerRequest();
    List<Tool> offered = definitions.tools(list(ServerList.TOOLS), device, mirrored);
    tools = offered.stream().collect(Collectors.toMap(Tool::name, tool -> tool));
    // Instructions reach every client's model, and are not pinned, so suspect ones are not passed
    // on.
    boolean suspect = Injection.in(Json.object().put("description", peer.instructions())) != null;
    directory.publish(
        new Offer(
            server,
            true,
            offered,
            list(ServerList.PROMPTS),
            list(ServerList.RESOURCES),
            list(ServerList.TEMPLATES),
            peer.has("resources"),
            suspect ? "" : peer.instructions()));
  }

  private List<ObjectNode> list(ServerList list) {
    return lists.getOrDefault(list, List.of());
  }
}
