package dev.toolgate.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.audit.Audit;
import dev.toolgate.config.Section;
import dev.toolgate.json.Json;
import dev.toolgate.settings.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Finding out what an agent and an admin did. */
class AuditInBrowserTest extends InBrowsers {
  private static final String ROWS = ".records > details > summary";
  private static final String ECHO = "mcp__fake__echo";

  @Test
  void anAgentsLastHourHasOneRowForEachCall() {
    denyElsewhere(client.pending(ECHO, "{\"text\": \"long ago\"}"));
    gateway.clock().advance(Duration.ofMinutes(90));
    Instant between = gateway.clock().instant().minus(Duration.ofMinutes(30));
    String id = client.pending(ECHO, "{\"text\": \"Allowed one\"}");
    browser.open(home + "/approvals/" + id).press("Allow").sees("Allowed by");
    client.status(ECHO, "{\"text\": \"Allowed one\"}");
    denyElsewhere(client.pending(ECHO, "{\"text\": \"denied one\"}"));
    client.status("mcp__fake__save", "{\"path\": \"/srv/app/.env\"}");

    browser
        .open(home + "/audit")
        .fill("range", "Last hour")
        .fill("connection", "My-Client")
        .fill("tool", "Echo")
        .press("Search")
        .sees("figcaption", "2 asked")
        .sees("figcaption", "1 denied");
    assertThat(browser.shown(ROWS))
        .map(row -> row.getText())
        .satisfiesExactly(
            row -> assertThat(row).contains("denied one", "denied by " + owner),
            row -> assertThat(row).contains("Allowed one", "allowed by " + owner, "ran"));
    browser.click(".records > :last-child > summary").sees("a", "Request " + id);
    assertThat(browser.accessibilityFaults()).isEmpty();

    // The field takes the time as this browser's clock shows it.
    browser.fill("range", "From").find("[name=until]");
    browser.driver.executeScript(
        """
        const { since, until } = document.getElementById('search').elements;
        since.value = '';
        until.value = new Date(arguments[0]).toLocaleString('sv').replace(' ', 'T').slice(0, 16);
        """,
        between.toString());
    browser.press("Search").sees("figcaption", "1 asked");
    assertThat(browser.shown(ROWS))
        .singleElement()
        .matches(row -> row.getText().contains("long ago"));
  }

  @Test
  void anOpenRowFollowsItsCallAndStaysOpen() {
    String id = client.pending(ECHO, "{\"text\": \"followed\"}");
    browser.open(home + "/audit?text=followed").click(ROWS).sees(ROWS, "waiting");
    denyElsewhere(id);
    browser.sees(ROWS, "denied by " + owner).sees("a", "Request " + id);
    client.status(ECHO, "{\"text\": \"followed\"}");
    browser.sees(ROWS, "a person has denied the same call").sees("figcaption", "2 denied");
  }

  @Test
  void anAdminsChangeShowsItsBeforeAndAfter() {

    for (String mode : List.of("manual", "auto")) {
      gateway
          .bean(Settings.class)
          .update(
              edit -> {
                edit.put(Section.POLICIES, "team", Json.object().put("mode", mode));
                gateway
                    .bean(Audit.class)
                    .adminChange(actor(), "set the policy team")
                    .accept(edit.handle());
              });
    }

    browser
        .open(home + "/audit?text=TEAM")
        .click(ROWS)
        .sees("tr", "policies/team mode manual auto");
  }
}
