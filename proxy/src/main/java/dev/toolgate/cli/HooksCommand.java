package dev.toolgate.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.origin.Urls;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code toolgate hooks}. */
@Command(name = "hooks", description = "List a running gateway's approval hooks, or test one.")
final class HooksCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    list();
    return 0;
  }

  @Command(description = "Show each hook, and why it last failed. This is the default.")
  void list() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("NAME", "TYPE", "STATUS", "UNSENT", "LAST FAILURE"));
    for (JsonNode hook : ApiClient.fromEnvironment().list("/hooks")) {
      JsonNode last = hook.at("/failures/0");
      rows.add(
          List.of(
              hook.path("name").asText(),
              hook.path("type").asText(),
              hook.path("status").asText(),
              hook.path("unsent").asText(),
              (last.path("time").asText() + " " + last.path("error").asText()).strip()));
    }
    Table.print(rows);
  }

  @Command(description = "Send a test message. Mail and push go to you.")
  void test(@Parameters(paramLabel = "NAME", description = "The hook.") String name) {
    ApiClient.fromEnvironment().call("POST", "/hooks/" + Urls.encode(name) + "/test", null);
    System.out.println("The test message was delivered.");
  }
}
