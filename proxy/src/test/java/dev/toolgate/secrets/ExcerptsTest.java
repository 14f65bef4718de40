package dev.toolgate.secrets;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.json.Json;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExcerptsTest {
  private static final String SECRET = "q8Zx41Lm07Vb52Tn";
  private static final String OTHER = "3f2b8c1a9d4e4b7a8c215e6f7a8b9c0d3f2b8c1a";

  private static Set<String> found(JsonNode message) {
    Set<String> found = new HashSet<>();
    Excerpts.read(
        message, name -> name.matches("(.*/)?\\.env|keys/.*"), secret -> found.add(secret.value()));
    return found;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "diff --git a/.env b/.env\n--- a/.env\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-MODE=development\n-S=%1$s\n%2$s",
        "--- .env\t2024-01-01\n+++ .env\n@@ -1 +1 @@\n-S=\n+S=%1$s\n--- a/lock\n+++ b/lock\n@@ -0,0 +1 @@\n+S=%2$s",
        "diff --git old_.env new_.env\n--- /dev/null\n+++ new_.env\n@@ -0,0 +1 @@\n+S=%1$s\n\ncommit %2$s",
        "--- \"i/app/keys/a b\"\n+++ \"w/app/keys/a b\"\n@@ -1,2 +1,2 @@\n %1$s\n-a\n+b\n%2$s",
        "--- a/.env\n+++ b/.env\n@@ -9 +9 @@ S=%1$s\n-A=1\n+A=2\n",
        "\033[1m--- a/.env\033[m\n\033[1m+++ b/.env\033[m\n\033[36m@@ -0,0 +1 @@\033[m\n\033[32m+\033[m\033[32mS=%1$s\033[m",
        "| --- a/.env\n| +++ b/.env\n| @@ -0,0 +1 @@\n| +S=%1$s\n* commit %2$s",
        "--- a/.env\n+++ b/.env\n@@@ -1,1 -1,1 +1,2 @@@\n++S=%1$s\n  A=1\ndiff --cc x\n %2$s",
        "--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n[-S=%1$s-]{+S=+}",
        "--- a/.env\n+++ b/.env\n+S=%1$s\n--- a/lock\n+++ b/lock\n+S=%2$s",
        "./.env:3:S=%1$s\n./lock:1:S=%2$s",
        "my-app/.env-2-S=%1$s\n--\nsrc/a.js:1:read('.env', '%2$s')",
        "my app/.env:S=%1$s\r\n",
        "HEAD~1:.env:S=%1$s",
        "%2$s:sub/.env:1:S=%1$s",
        "\033[35m\033[K.env\033[m\033[K:\033[01;31m\033[KS=\033[m\033[K%1$s",
        ".env\n1:A=1\n--\n7-S=%1$s\n\nlock\n1:S=%2$s"
      })
  void findsWhatIsQuotedFromASecretFileAndNoMore(String template) {
    String text = template.formatted(SECRET, OTHER);
    assertThat(found(Json.object().put("text", text))).containsExactly(SECRET);
    String wrapped = Json.text(Json.object().put("stdout", text + "\n"));
    assertThat(found(Json.object().put("text", wrapped))).containsExactly(SECRET);
  }

  @Test
  void saysWhenTooMuchIsQuotedToBeRead() {
    JsonNode message = Json.object().put("text", ".env:A=1\n".repeat(70_000));
    assertThat(Excerpts.read(message, ".env"::equals, secret -> {})).isFalse();
  }

  @Test
  void aHostedPatchIsKnownByTheFileBesideIt() {
    String files =
        """
        [{"filename": ".env", "patch": "@@ -0,0 +1 @@\\n+S=%s"},
         {"filename": "lock", "patch": "@@ -0,0 +1 @@\\n+S=%s"}]"""
            .formatted(SECRET, OTHER);
    assertThat(found(Json.read(files))).containsExactly(SECRET);
    assertThat(found(Json.object().put("text", files))).containsExactly(SECRET);
  }
}
