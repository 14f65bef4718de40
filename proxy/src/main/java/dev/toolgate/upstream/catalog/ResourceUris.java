package dev.toolgate.upstream.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.json.Json;
import dev.toolgate.upstream.Resource;
import dev.toolgate.upstream.ResourceLocation;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Resources and templates of all servers. A URI stays as it is unless several servers offer it:
 * then each is listed as {@code toolgate://SERVER/URI}, a form in which a template still expands.
 */
final class ResourceUris {
  private static final String SCHEME = "toolgate://";
  private static final Pattern EXPRESSION = Pattern.compile("\\{[^{}]*}");

  private final Map<String, ServerConfig> readable = new LinkedHashMap<>();
  private final Map<String, List<ServerConfig>> offeredBy = new HashMap<>();
  private final List<Template> patterns = new ArrayList<>();
  private final List<Resource> resources = new ArrayList<>();
  private final List<Resource> templates = new ArrayList<>();
  private final ResourceMentions mentions;

  /** A template's literal parts. Any text may stand between them. */
  private record Template(ServerConfig server, List<String> parts) {
    boolean matches(String uri) {
      String last = parts.get(parts.size() - 1);
      int at = uri.startsWith(parts.get(0)) ? parts.get(0).length() : -1;
      for (int i = 1; i < parts.size() - 1 && at >= 0; i++) {
        at = uri.indexOf(parts.get(i), at);
        at += at < 0 ? 0 : parts.get(i).length();
      }
      return at >= 0 && uri.endsWith(last) && at <= uri.length() - last.length();
    }
  }

  ResourceUris(Collection<ServerOffer> offers, ResourceMentions mentions) {
    this.mentions = mentions;
    for (ServerOffer offer : offers) {
      if (offer.readable()) {
        readable.put(prefix(offer.server().name()), offer.server());
      }
      offer.resources().forEach(resource -> claim(resource.path("uri").asText(), offer.server()));
      for (ObjectNode template : offer.templates()) {
        String uri = template.path("uriTemplate").asText();
        claim(uri, offer.server());
        patterns.add(new Template(offer.server(), List.of(EXPRESSION.split(uri, -1))));
      }
    }
    for (ServerOffer offer : offers) {
      offer.resources().forEach(resource -> resources.add(listed(offer.server(), resource, "uri")));
      offer
          .templates()
          .forEach(template -> templates.add(listed(offer.server(), template, "uriTemplate")));
    }
  }

  private void claim(String uri, ServerConfig server) {
    List<ServerConfig> servers = offeredBy.computeIfAbsent(uri, unused -> new ArrayList<>(1));
    if (!servers.contains(server)) {
      servers.add(server);
    }
  }

  private Resource listed(ServerConfig server, ObjectNode definition, String key) {
    String uri = definition.path(key).asText();
    boolean qualify = uri.startsWith(SCHEME) || offeredBy.getOrDefault(uri, List.of()).size() > 1;
    return new Resource(
        server,
        uri,
        qualify ? Json.shallowCopy(definition).put(key, prefix(server.name()) + uri) : definition);
  }

  private static String prefix(String server) {
    return SCHEME + URLEncoder.encode(server, UTF_8) + "/";
  }

  List<Resource> resources() {
    return Collections.unmodifiableList(resources);
  }

  List<Resource> templates() {
    return Collections.unmodifiableList(templates);
  }

  List<ResourceLocation> locate(String uri) {
    if (uri.startsWith(SCHEME)) {
      int end = uri.indexOf('/', SCHEME.length()) + 1;
      ServerConfig server = readable.get(uri.substring(0, end));
      return server == null ? List.of() : List.of(new ResourceLocation(server, uri.substring(end)));
    }
    List<ServerConfig> servers = claimants(uri);
    // A mention only orders the candidates, so that no server can draw away another's resource.
    String mentioner = mentions.serverOf(uri);
    return (servers.isEmpty() ? readable.values() : servers)
        .stream()
            .sorted(Comparator.comparing((ServerConfig server) -> !server.name().equals(mentioner)))
            .map(server -> new ResourceLocation(server, uri))
            .toList();
  }

  private List<ServerConfig> claimants(String uri) {
    List<ServerConfig> exact = offeredBy.get(uri);
    return exact != null
        ? exact
        : patterns.stream()
            .filter(pattern -> pattern.matches(uri))
            .map(Template::server)
            .distinct()
            .toList();
  }

  /** The forms under which a client may know a server's URI. */
  List<String> known(String server, String uri) {
    String qualified = prefix(server) + uri;
    if (uri.startsWith(SCHEME)) {
      return List.of(qualified);
    }
    // The qualified form stays valid after the other server has dropped the URI, so a subscriber
    // may be using it.
    List<ServerConfig> servers = claimants(uri);
    boolean others =
        !servers.isEmpty()
            && servers.stream().noneMatch(claimant -> claimant.name().equals(server));
    return others ? List.of(qualified) : List.of(uri, qualified);
  }
}
