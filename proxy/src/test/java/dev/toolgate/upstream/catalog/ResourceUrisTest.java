package dev.toolgate.upstream.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.ConfigFile;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Scratch;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourceUrisTest {
  private static final Map<String, ServerConfig> SERVERS =
      ConfigFile.load(
              Scratch.write(
                  Scratch.directory().resolve("toolgate.yaml"),
                  "mcpServers: {a: {command: a}, b: {command: b}}"),
              Map.of())
          .servers();

  private final ResourceMentions mentions = new ResourceMentions();
  private final ResourceUris uris =
      new ResourceUris(
          List.of(
              offer("a", "x://a", "doc://{id}/v{n}.md"),
              offer("b", "toolgate://a/x://a", "row://{id}")),
          mentions);

  private static ServerOffer offer(String server, String own, String template) {
    List<ObjectNode> resources =
        Stream.of(own, "x://both").map(uri -> Json.object().put("uri", uri)).toList();
    return new ServerOffer(
        SERVERS.get(server),
        true,
        List.of(),
        List.of(),
        resources,
        List.of(Json.object().put("uriTemplate", template)),
        true,
        "");
  }

  private String located(String uri) {
    return uris.locate(uri).stream()
        .map(found -> found.server().name() + " " + found.uri())
        .collect(Collectors.joining(" | "));
  }

  @Test
  void onlyAContestedOrImitatedUriIsQualified() {
    assertThat(uris.resources())
        .extracting(resource -> resource.listed().path("uri").asText())
        .containsExactly(
            "x://a",
            "toolgate://a/x://both",
            "toolgate://b/toolgate://a/x://a",
            "toolgate://b/x://both");
  }

  @ParameterizedTest
  @CsvSource({
    "x://a, a x://a",
    "toolgate://b/x://both, b x://both",
    "x://both, a x://both | b x://both",
    "toolgate://a/x://a, a x://a",
    "doc://7/v2.md, a doc://7/v2.md",
    "row://{id}, b row://{id}",
    "doc://7.md, a doc://7.md | b doc://7.md",
    "toolgate://c/x://a, ''",
    "toolgate://a, ''"
  })
  void aUriLeadsToItsServers(String uri, String expected) {
    assertThat(located(uri)).isEqualTo(expected);
  }

  @Test
  void aMentionPlacesAnUnlistedUriButTakesNobodysResource() {
    mentions.note(
        "b",
        Json.readObject(
            "{\"content\":[{\"uri\":\"new://1\"},{\"resource\":{\"uri\":\"x://a\"}}]}"));
    assertThat(located("new://1")).isEqualTo("b new://1 | a new://1");
    assertThat(located("x://a")).isEqualTo("a x://a");
  }

  @Test
  void aServerCannotAnnounceAnUpdateOfAnothersResource() {
    assertThat(uris.known("a", "x://a")).contains("x://a");
    assertThat(uris.known("b", "x://a")).containsExactly("toolgate://b/x://a");
  }
}
