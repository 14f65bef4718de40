package dev.toolgate.policy.tool;

import static dev.toolgate.policy.tool.ToolSpecTest.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;

/** The filesystem server's formats are tested against the server itself, in the proxy module. */
class ListingTest {
  private static String filtered(String profile, String tool, String text) throws Exception {
    ObjectNode result =
        json("{'content':[{'type':'text'}],'structuredContent':{'totalResults':2}}");
    ((ObjectNode) result.at("/content/0")).put("text", text);
    ObjectNode before = result.deepCopy();
    ObjectNode kept =
        ToolSpec.describe(tool, null, null, profile, false)
            .withoutHidden(
                json("{'path':'/a'}"),
                result,
                path -> path.startsWith("/a/") && path.endsWith(".pem"));
    assertThat(result).isEqualTo(before);
    assertThat(kept.at("/structuredContent").has("totalResults"))
        .isEqualTo(!tool.contains("search"));
    return kept.at("/content/0/text").asText();
  }

  @Test
  void desktopCommandersListingAndSearchLoseHiddenFilesAndTheirCounts() throws Exception {
    assertThat(filtered("desktop-commander", "list_directory", "[DIR] x\n[FILE] x/k.pem"))
        .isEqualTo("[DIR] x");
    String search =
        "Total results: 2 matches\n📄 /a/k.pem:1 - secret\n   /a/k.pem:2 · more\n📄 /a/b:1 - x\n";
    assertThat(filtered("desktop-commander", "get_more_search_results", search))
        .isEqualTo("📄 /a/b:1 - x\n");
  }

  @Test
  void entriesAreTestedInEachDirectoryThatTheServerMayHaveListed() throws Exception {
    ObjectNode kept =
        ToolSpec.describe("list_directory", null, null, "filesystem", false)
            .withoutHidden(
                json("{'path':'/b','Path':'/a'}"), json("{'text':'[FILE] k'}"), "/a/k"::equals);
    assertThat(kept.path("text").asText()).isEmpty();
  }
}
