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
                json("{'path':'/a','repo_path':'/a'}"),
                result,
                // Git's names stay relative: the repository is the call's working directory.
                path -> path.startsWith("/a/") != profile.equals("git") && path.endsWith(".pem"));
    assertThat(result).isEqualTo(before);
    assertThat(kept.at("/structuredContent").has("totalResults"))
        .isEqualTo(!tool.contains("search"));
    return kept.at("/content/0/text").asText();
  }

  @Test
  void gitStatusLosesHiddenFiles() throws Exception {
    String status = "Changes:\n\tmodified:   k.pem\n\trenamed:    b -> \"c d.pem\"\n\tb\n\tx/y.pem";
    assertThat(filtered("git", "git_status", status)).isEqualTo("Changes:\n\tb");
  }

  @Test
  void aDiffLosesAHiddenFilesWholeSection() throws Exception {
    String visible = "diff --git a/z b/z\n--- a/z\n+++ b/z\n@@ -1 +1 @@\n-a\n+b";
    String hidden = "diff --git a/k.pem b/k.pem\n--- a/k.pem\n+++ b/k.pem\n@@ -1 +1 @@\n+secret\n";
    assertThat(filtered("git", "git_diff", "Diff:\n" + hidden + visible))
        .isEqualTo("Diff:\n" + visible);
  }

  @Test
  void aCommitLosesAHiddenFileThatItDeletes() throws Exception {
    String commit = "Commit: 'a'\n\n--- k.pem\n+++ None\n--- x\n-secret\n\n--- z\n+++ z\n+b";
    assertThat(filtered("git", "git_show", commit)).isEqualTo("Commit: 'a'\n\n--- z\n+++ z\n+b");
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
}
