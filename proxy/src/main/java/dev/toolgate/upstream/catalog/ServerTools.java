package dev.toolgate.upstream.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.json.Json;
import dev.toolgate.upstream.InstanceSlot;
import dev.toolgate.upstream.Tool;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The one set of tools that a server's instances offer together, held to their pins. An instance's
 * list counts after it has stopped too. Methods block, unless they say otherwise.
 */
public final class ServerTools {
  private final ServerConfig server;
  private final Pins pins;
  private final Definitions definitions;
  private final Consumer<ServerOffer> publisher;
  private final Map<InstanceSlot, Listing> bySlot = new ConcurrentHashMap<>();

  /** The slots whose tools have reached the catalog, which happens only after the pins are read. */
  private final Set<InstanceSlot> published = ConcurrentHashMap.newKeySet();

  /** Slots with the same tools share one listing, under its digest. The oldest comes first. */
  private final Map<String, Listing> listings = new LinkedHashMap<>();

  private volatile Map<String, Tool> merged = Map.of();
  private ServerOffer rest;
  private Set<String> changed = Set.of();
  private boolean asPinned;

  private record Listing(String digest, Map<String, Tool> tools, DeviceStatus device) {}

  public ServerTools(ServerConfig server, Pins pins, Consumer<ServerOffer> publisher) {
    this.server = server;
    this.pins = pins;
    this.publisher = publisher;
    definitions = new Definitions(server);
    rest = ServerOffer.ofTools(server, true, List.of());
  }

  /**
   * Offers the tools of an earlier run, until an instance lists its own. A template's are listed
   * and called. Any other's only give a call to a server that is down a fitting answer, and count
   * as confined, so that the caller is told "the server is unavailable" and not given a refusal.
   */
  public synchronized void restore() {
    if (!listings.isEmpty()) {
      return;
    }
    boolean callable = server.template().onDemand();
    DeviceStatus presumed =
        callable
            ? new DeviceStatus(server.device(), server.mayBeConfined())
            : new DeviceStatus(false, true);
    List<Tool> tools =
        definitions.tools(pins.remembered(server.name()), Map.of(), false).values().stream()
            .map(tool -> Definitions.finished(tool, false, presumed))
            .toList();
    publisher.accept(ServerOffer.ofTools(server, callable, tools));
  }

  /**
   * Takes what one slot now lists.
   *
   * @param mirrored whether its transport copies the arguments marked {@code x-mcp-header}
   * @param common what all clients are offered besides the tools; null to leave that as it is
   */
  public synchronized void list(
      InstanceSlot slot,
      List<ObjectNode> given,
      DeviceStatus device,
      boolean mirrored,
      @Nullable ServerOffer common) {
    Map<String, Tool> known = new HashMap<>();
    listings
        .values()
        .forEach(
            listing -> listing.tools().values().forEach(tool -> known.put(tool.digest(), tool)));
    Map<String, Tool> tools = definitions.tools(given, known, mirrored);
    String digest =
        Json.digest(
            Json.array(tools.values().stream().map(Tool::digest).toList()).add(device.toString()));
    asPinned &= listings.containsKey(digest);
    Listing earlier =
        bySlot.put(
            slot, listings.computeIfAbsent(digest, unused -> new Listing(digest, tools, device)));
    if (earlier != null && !earlier.digest().equals(digest)) {
      dropUnused();
    }
    rest = requireNonNullElse(common, rest);
    if (!asPinned || common != null) {
      merge();
    }
    published.add(slot);
  }

  /** Takes a slot's tools out of the set. */
  public synchronized void forget(InstanceSlot slot) {
    published.remove(slot);
    if (bySlot.remove(slot) != null) {
      dropUnused();
      if (!asPinned) {
        merge();
      }
    }
  }

  /**
   * Looks at the pins again. Returns the slots on demand that list a definition which an accepted
   * one has replaced. They are forgotten, since the old definition would count as a change in turn.
   */
  public synchronized Set<InstanceSlot> pinsMoved() {
    Set<String> pinned = pins.digests(server.name());
    Set<InstanceSlot> outdated = new HashSet<>();
    bySlot.forEach(
        (slot, listing) -> {
          if (server.pinTools()
              && !slot.equals(InstanceSlot.ORDINARY)
              && listing.tools().values().stream()
                  .map(Tool::digest)
                  .anyMatch(digest -> !changed.contains(digest) && !pinned.contains(digest))) {
            outdated.add(slot);
          }
        });
    published.removeAll(outdated);
    bySlot.keySet().removeAll(outdated);
    dropUnused();
    asPinned = false;
    merge();
    return outdated;
  }

  /** Whether the catalog has what the slot lists. Does not block. */
  public boolean hasListed(InstanceSlot slot) {
    return published.contains(slot);
  }

  /** Why the slot may not be sent a call of the tool, as the gate judged it. Does not block. */
  public @Nullable String objection(InstanceSlot slot, Tool judged) {
    Listing listing = bySlot.get(slot);
    Tool now = merged.get(judged.name());
    if (listing == null
        || now == null
        || now.withheld()
        || !now.digest().equals(judged.digest())
        || !server.digest().equals(judged.server().digest())
        || listing.device().confined() != judged.confined()
        || listing.device().present() != judged.device()) {
      return "the tool or its server changed while the call was being checked";
    }
    Tool own = listing.tools().get(judged.name());
    if (own == null) {
      return "the server does not offer this tool to you";
    }
    return own.digest().equals(judged.digest())
            || (!server.pinTools() && own.spec().kind() == judged.spec().kind())
        ? null
        : "the server gives you another definition of this tool than the accepted one; an admin can look at it with `toolgate servers accept`";
  }

  private void dropUnused() {
    if (listings
        .keySet()
        .retainAll(bySlot.values().stream().map(Listing::digest).collect(Collectors.toSet()))) {
      asPinned = false;
    }
  }

  /**
   * Of a tool's definitions the pinned one is offered. If no slot gives that, the tool is withheld.
   */
  private void merge() {
    if (listings.isEmpty()) {
      restore();
      return;
    }
    Map<String, List<Tool>> variants = new LinkedHashMap<>();
    Map<String, DeviceStatus> devices = new HashMap<>();
    for (Listing listing : listings.values()) {
      for (Tool tool : listing.tools().values()) {
        if (devices.putIfAbsent(tool.digest(), listing.device()) == null) {
          variants.computeIfAbsent(tool.name(), name -> new ArrayList<>(1)).add(tool);
        }
      }
    }
    // While any differs the pins are always read, since the signal that it was accepted can get
    // lost.
    if (!asPinned) {
      changed = pins.compare(server, variants.values());
      asPinned = changed.isEmpty();
    }
    Map<String, Tool> tools = new LinkedHashMap<>();
    variants.forEach(
        (name, all) -> {
          Tool shown =
              all.stream()
                  .filter(tool -> !changed.contains(tool.digest()))
                  .findFirst()
                  .orElse(all.get(all.size() - 1));
          tools.put(
              name,
              Definitions.finished(
                  shown,
                  changed.contains(shown.digest()),
                  requireNonNull(devices.get(shown.digest()))));
        });
    merged = tools;
    publisher.accept(rest.withTools(List.copyOf(tools.values())));
  }
}
