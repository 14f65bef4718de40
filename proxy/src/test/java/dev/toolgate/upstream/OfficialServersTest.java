package dev.toolgate.upstream;

import static dev.toolgate.testing.TestClient.json;
import static dev.toolgate.testing.TestClock.soon;
import static dev.toolgate.upstream.UpstreamRig.result;
import static dev.toolgate.upstream.UpstreamRig.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The official servers, and servers made with the official SDKs. */
class OfficialServersTest {
  private static final Path FILES = Scratch.directory();
  @AutoClose private static UpstreamFixture sdk;
  @AutoClose private static UpstreamRig rig;

  @BeforeAll
  static void start() {
    sdk = UpstreamFixture.serve("official.mjs", "", "/v1");
    rig =
        new UpstreamRig(
            """
            mcpServers:
              files: %s
              rooted: %s
              one: %s
              two: %s
              modernStdio: %s
              v1: {url: "%s"}
              sse: {url: "%s"}
              both: {url: "%s"}
              modern: {url: "%s"}
            """
                .formatted(
                    Peers.filesystem(FILES),
                    Json.readObject(Peers.filesystem(FILES))
                        .set("relay", Json.array().add("roots")),
                    Peers.everything(),
                    Peers.everything(),
                    Peers.entry(Path.of(UpstreamFixture.script("official.mjs")), "stdio"),
                    sdk.url("/v1"),
                    sdk.url("/sse"),
                    sdk.url("/both"),
                    sdk.url("/modern")));
    Stream.of("files", "rooted", "one", "two")
        .forEach(name -> soon().until(() -> rig.gateway.ready(name)));
  }

  @ParameterizedTest
  @CsvSource({
    "v1,2025-11-25",
    "sse,2025-11-25",
    "both,2026-07-28",
    "modern,2026-07-28",
    "modernStdio,2026-07-28"
  })
  void theNewestRevisionIsAgreed(String server, String revision) {
    JsonNode item = rig.settled(server);
    assertThat(item.path("revision").asText()).as(Json.text(item)).isEqualTo(revision);
    assertThat(result(rig.call(server, "greet", "{}")))
        .isEqualTo(json("{'content':[{'type':'text','text':'hello'}]}"));
  }

  @Test
  void aFileIsRead() {
    Path file = Scratch.write(FILES.resolve("notes.txt"), "안녕");
    assertThat(
            text(rig.call("files", "read_text_file", Json.object().put("path", file.toString()))))
        .isEqualTo("안녕");
    assertThat(rig.item("files").path("tools"))
        .anyMatch(
            tool ->
                tool.path("name").asText().equals("write_file")
                    && tool.path("kind").asText().equals("edit"));
  }

  @Test
  void aServerThatRemembersRootsGetsEachCallersAndHearsOfAChange() {
    FakeClient first = new FakeClient("agent", "first");
    FakeClient second = new FakeClient("agent", "second");
    for (FakeClient client : List.of(first, second, second)) {
      client.root = Scratch.directory();
      soon()
          .until(
              () -> {
                rig.upstreams().rootsChanged(second.session);
                return allowed(client).contains(client.root.toString());
              });
    }
    assertThat(allowed(second)).doesNotContain(first.root.toString());
  }

  private static String allowed(FakeClient client) {
    return text(rig.call("rooted", "list_allowed_directories", Json.object(), client).join());
  }

  @Test
  void twinServersKeepTheirPromptsResourcesAndTemplatesApart() {
    Catalog catalog = rig.upstreams().catalog();
    assertThat(catalog.prompt("mcp__two__simple-prompt").name()).isEqualTo("simple-prompt");
    assertThat(catalog.resources().stream().map(resource -> resource.listed().path("uri").asText()))
        .isNotEmpty()
        .doesNotHaveDuplicates();

    String template =
        catalog
            .templates()
            .get(catalog.templates().size() - 1)
            .listed()
            .path("uriTemplate")
            .asText();
    ResourceLocation located = catalog.locate(template.replace("{resourceId}", "7")).get(0);
    assertThat(located.server().name()).isEqualTo("two");
    assertThat(
            result(rig.request("two", "resources/read", "{'uri':'" + located.uri() + "'}", "agent"))
                .path("contents"))
        .isNotEmpty();
  }

  @Test
  void aLinkInAResultLeadsBackToTheServerThatGaveIt() {
    String uri =
        result(rig.call("two", "get-resource-links", "{'count':1}")).findValue("uri").asText();
    assertThat(rig.upstreams().catalog().locate(uri))
        .extracting(located -> located.server().name())
        .containsExactly("two", "one");
  }

  @Test
  void elicitationReachesTheCaller() {
    soon().until(() -> rig.tool("one", "trigger-elicitation-request") != null);
    FakeClient client = new FakeClient("agent");
    rig.call("one", "trigger-elicitation-request", Json.object(), client).join();
    assertThat(client.heard).anyMatch(message -> message.startsWith("elicitation/create"));
    assertThat(rig.tool("one", "trigger-sampling-request")).isNull();
  }
}
