package dev.toolgate.upstream.catalog;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.config.ToolNames;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.ListKind;
import dev.toolgate.upstream.Catalog;
import dev.toolgate.upstream.Notice;
import dev.toolgate.upstream.Prompt;
import dev.toolgate.upstream.Resource;
import dev.toolgate.upstream.ResourceLocation;
import dev.toolgate.upstream.Tool;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The servers' offers, merged. */
public final class MergedCatalog implements Catalog {
  private final Map<String, Tool> toolRoutes = new HashMap<>();
  private final Map<String, Map<String, Tool>> toolsByServer = new HashMap<>();
  private final Map<String, Prompt> promptRoutes = new HashMap<>();
  private final List<Tool> tools = new ArrayList<>();
  private final List<Prompt> prompts = new ArrayList<>();
  private final Map<String, String> instructions = new LinkedHashMap<>();
  private final ResourceUris uris;

  public MergedCatalog(ToolNames style, Collection<ServerOffer> offers, ResourceMentions mentions) {
    mergeTools(style, offers);
    mergePrompts(style, offers);
    uris = new ResourceUris(offers, mentions);
    for (ServerOffer offer : offers) {
      if (!offer.instructions().isBlank()) {
        instructions.put(offer.server().name(), offer.instructions());
      }
    }
  }

  private void mergeTools(ToolNames style, Collection<ServerOffer> offers) {
    List<ListedNames.Item> items = new ArrayList<>();
    offers.forEach(
        offer ->
            offer
                .tools()
                .forEach(
                    tool -> items.add(new ListedNames.Item(offer.server().name(), tool.name()))));
    ListedNames names = new ListedNames(style, items);
    Map<ListedNames.Item, Tool> merged = new HashMap<>();
    for (ServerOffer offer : offers) {
      for (Tool own : offer.tools()) {
        ListedNames.Item item = new ListedNames.Item(offer.server().name(), own.name());

        Tool tool = own.listedAs(names.listed(item));
        merged.put(item, tool);
        if (offer.live()) {
          tools.add(tool);
          toolsByServer
              .computeIfAbsent(item.server(), server -> new LinkedHashMap<>())
              .put(tool.name(), tool);
        }
      }
    }
    names.routes().forEach((name, item) -> toolRoutes.put(name, merged.get(item)));
  }

  private void mergePrompts(ToolNames style, Collection<ServerOffer> offers) {
    List<ListedNames.Item> items = new ArrayList<>();
    offers.forEach(offer -> offer.prompts().forEach(prompt -> items.add(item(offer, prompt))));
    ListedNames names = new ListedNames(style, items);
    Map<ListedNames.Item, Prompt> merged = new HashMap<>();
    for (ServerOffer offer : offers) {
      for (ObjectNode own : offer.prompts()) {
        ListedNames.Item item = item(offer, own);
        Prompt prompt =
            new Prompt(
                offer.server(), item.name(), Json.shallowCopy(own).put("name", names.listed(item)));
        merged.put(item, prompt);
        prompts.add(prompt);
      }
    }
    names.routes().forEach((name, item) -> promptRoutes.put(name, merged.get(item)));
  }

  private static ListedNames.Item item(ServerOffer offer, ObjectNode prompt) {
    return new ListedNames.Item(offer.server().name(), prompt.path("name").asText());
  }

  /** A notice for each list of each server that clients would see differently. */
  public List<Notice> changesSince(MergedCatalog earlier) {
    List<Notice> notices = new ArrayList<>();
    Map<ListKind, Map<String, List<ObjectNode>>> before = earlier.visible();
    visible()
        .forEach(
            (list, now) -> {
              Map<String, List<ObjectNode>> then = requireNonNull(before.get(list));
              Stream.concat(now.keySet().stream(), then.keySet().stream())
                  .distinct()
                  .filter(server -> !Objects.equals(now.get(server), then.get(server)))
                  .forEach(server -> notices.add(new Notice.ListChanged(server, list)));
            });
    return notices;
  }

  private Map<ListKind, Map<String, List<ObjectNode>>> visible() {
    return Map.of(
        ListKind.TOOLS,
        byServer(tools.stream().filter(tool -> !tool.withheld()), Tool::server, Tool::listed),
        ListKind.PROMPTS,
        byServer(prompts.stream(), Prompt::server, Prompt::listed),
        ListKind.RESOURCES,
        byServer(
            Stream.concat(resources().stream(), templates().stream()),
            Resource::server,
            Resource::listed));
  }

  private static <T> Map<String, List<ObjectNode>> byServer(
      Stream<T> items, Function<T, ServerConfig> server, Function<T, ObjectNode> listed) {
    return items.collect(
        Collectors.groupingBy(
            server.andThen(ServerConfig::name), Collectors.mapping(listed, Collectors.toList())));
  }

  /** The forms under which a client may have subscribed to a server's URI. */
  public List<String> known(String server, String uri) {
    return uris.known(server, uri);
  }

  @Override
  public @Nullable Tool tool(String listedOrFullName) {
    return toolRoutes.get(listedOrFullName);
  }

  @Override
  public List<Tool> tools() {
    return Collections.unmodifiableList(tools);
  }

  @Override
  public Map<String, Tool> toolsOf(String server) {
    return Collections.unmodifiableMap(toolsByServer.getOrDefault(server, Map.of()));
  }

  @Override
  public @Nullable Prompt prompt(String listedName) {
    return promptRoutes.get(listedName);
  }

  @Override
  public List<Prompt> prompts() {
    return Collections.unmodifiableList(prompts);
  }

  @Override
  public List<Resource> resources() {
    return uris.resources();
  }

  @Override
  public List<Resource> templates() {
    return uris.templates();
  }

  @Override
  public List<ResourceLocation> locate(String listedUriOrTemplate) {
    return uris.locate(listedUriOrTemplate);
  }

  @Override
  public Map<String, String> instructions() {
    return Collections.unmodifiableMap(instructions);
  }
}
