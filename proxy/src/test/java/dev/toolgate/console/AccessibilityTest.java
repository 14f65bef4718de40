package dev.toolgate.console;

import static org.assertj.core.api.SoftAssertions.assertSoftly;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Every page passes axe-core, and fits a narrow window. */
class AccessibilityTest extends InBrowsers {
  @Test
  void everyPagePassesAxeAndFitsAPhone() {
    String id = client.pending("mcp__fake__save", "{\"path\": \"/srv/" + "long".repeat(40) + "\"}");
    List<String> pages =
        List.of(
            "",
            "approvals/" + id,
            "allowances",
            "servers",
            "servers/fake",
            "connections",
            "policies",
            "people",
            "hooks",
            "audit",
            "account",
            "sign-in");
    assertSoftly(
        softly -> {
          for (String page : pages) {
            browser.open(home + "/" + page).find("h1");
            softly.assertThat(browser.accessibilityFaults()).as(page).isEmpty();
          }
          browser.resize(360, 700);
          for (String page : pages) {
            browser.open(home + "/" + page).find("h1");
            softly
                .assertThat(browser.number("document.documentElement.scrollWidth - innerWidth"))
                .as(page)
                .isNotPositive();
          }
          browser.resize(1280, 800);
        });
  }
}
