package dev.toolgate.upstream.supervision;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.guardian.screen.Injection;
import dev.toolgate.json.Json;
import dev.toolgate.upstream.Instance;
import dev.toolgate.upstream.InstanceSlot;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.catalog.DeviceStatus;
import dev.toolgate.upstream.catalog.ServerOffer;
import dev.toolgate.upstream.catalog.ServerTools;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one instance lists, and which of its lists must be read again. */
final class ServerInventory {
  private static final Logger LOG = LoggerFactory.getLogger(ServerInventory.class);

  private final ServerConfig server;
  private final Instance instance;
  private final InstanceSlot slot;
  private final ServerTools tools;
  private final CatalogPublisher publisher;
  private final Set<ServerList> stale = ConcurrentHashMap.newKeySet();
  private final Map<ServerList, List<ObjectNode>> lists = new EnumMap<>(ServerList.class);
  private volatile @Nullable ServerOffer offer;

  ServerInventory(
      ServerConfig server, Instance instance, ServerTools tools, CatalogPublisher publisher) {
    this.server = server;
    this.instance = instance;
    this.tools = tools;
    this.publisher = publisher;
    slot = InstanceSlot.of(instance);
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

  /** What it offers besides tools, once it has said. */
  @Nullable ServerOffer offer() {
    return offer;
  }

  /** Why the instance may not be sent a call of the tool, as the gate judged it. Does not block. */
  @Nullable String objection(Tool judged) {
    return tools.objection(slot, judged);
  }

  /** Reads the stale lists. Of the lists, only a failure of the tools fails the refresh. */
  void refresh(SessionOpener.OpenSession open) throws ServerUnavailable {
    // The tools are not kept here, where each instance would hold a copy, so they are always read.
    stale.add(ServerList.TOOLS);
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
            instance,
            list.name().toLowerCase(Locale.ROOT));
      }
    }
    List<ObjectNode> definitions = requireNonNull(read.remove(ServerList.TOOLS));
    lists.putAll(read);
    publish(open, definitions);
  }

  private void publish(SessionOpener.OpenSession open, List<ObjectNode> definitions) {
    ServerInfo info = open.info();
    // Instructions reach every client's model, and are not pinned, so suspect ones are not passed
    // on.
    boolean suspect = Injection.in(Json.object().put("description", info.instructions())) != null;
    ServerOffer now =
        new ServerOffer(
            server,
            true,
            List.of(),
            list(ServerList.PROMPTS),
            list(ServerList.RESOURCES),
            list(ServerList.TEMPLATES),
            info.has("resources"),
            suspect ? "" : info.instructions());
    boolean mirrored = open.session().stateless() && open.session().transport().streamsPerRequest();
    tools.list(
        slot,
        definitions,
        DeviceStatus.of(server, info.capabilities()),
        mirrored,
        instance.isOrdinary() ? now : null);
    offer = now;
    if (!instance.isOrdinary() && instance.sandbox() == null) {
      publisher.publishOwn(instance, now);
    }
  }

  private List<ObjectNode> list(ServerList list) {
    return lists.getOrDefault(list, List.of());
  }
}
