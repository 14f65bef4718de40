package dev.toolgate.upstream.supervision;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.Config;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.config.ToolNames;
import dev.toolgate.json.Json;
import dev.toolgate.upstream.Notice;
import dev.toolgate.upstream.catalog.MergedCatalog;
import dev.toolgate.upstream.catalog.ResourceMentions;
import dev.toolgate.upstream.catalog.ServerOffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds the current catalog, and tells listeners what has changed in it. */
final class CatalogPublisher {
  private static final Logger LOG = LoggerFactory.getLogger(CatalogPublisher.class);

  private final ResourceMentions mentions = new ResourceMentions();
  private final List<Consumer<Notice>> listeners = new CopyOnWriteArrayList<>();
  private final Map<String, ServerOffer> offers = new HashMap<>();
  private Map<String, ServerConfig> servers = Map.of();
  private ToolNames style = ToolNames.FULL;
  private volatile MergedCatalog catalog = new MergedCatalog(style, List.of(), mentions);

  MergedCatalog catalog() {
    return catalog;
  }

  ResourceMentions mentions() {
    return mentions;
  }

  void listen(Consumer<Notice> listener) {
    listeners.add(listener);
  }

  /** Drops the offers of servers whose entries have changed or gone. */
  synchronized void configure(Config config) {
    boolean rearranged =
        style != config.toolNames()
            || !List.copyOf(servers.keySet()).equals(List.copyOf(config.servers().keySet()));
    style = config.toolNames();
    servers = config.servers();
    if (offers.values().removeIf(offer -> !current(offer)) || rearranged) {
      rebuild();
    }
  }

  synchronized void publish(ServerOffer offer) {
    if (current(offer) && !offer.equals(offers.put(offer.server().name(), offer))) {
      rebuild();
    }
  }

  private boolean current(ServerOffer offer) {
    ServerConfig server = servers.get(offer.server().name());
    return server != null && server.digest().equals(offer.server().digest());
  }

  private void rebuild() {
    MergedCatalog earlier = catalog;
    catalog =
        new MergedCatalog(
            style,
            servers.keySet().stream().map(offers::get).filter(Objects::nonNull).toList(),
            mentions);
    catalog.changesSince(earlier).forEach(this::announce);
  }

  void resourceUpdated(String server, ObjectNode params) {
    for (String uri : catalog.known(server, params.path("uri").asText())) {
      announce(new Notice.ResourceUpdated(server, uri, Json.shallowCopy(params).put("uri", uri)));
    }
  }

  void announce(Notice notice) {
    for (Consumer<Notice> listener : listeners) {
      try {
        listener.accept(notice);
      } catch (RuntimeException e) {
        LOG.warn("News from server {} was not passed on", notice.server(), e);
      }
    }
  }
}
