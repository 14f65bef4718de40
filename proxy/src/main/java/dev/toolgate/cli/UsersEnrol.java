package dev.toolgate.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.credential.Links;
import dev.toolgate.access.credential.Qr;
import dev.toolgate.json.Json;
import dev.toolgate.origin.Urls;
import java.net.URI;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code toolgate users enrol}: an authenticator, for a user with no browser. */
@Command(
    name = "enrol",
    aliases = "enroll",
    description =
        "Sets up an authenticator app. With a one-time link it also prints your API token; without, it replaces your present authenticator.")
final class UsersEnrol implements Runnable {
  private static final int TRIES = 3;

  @Parameters(
      paramLabel = "LINK",
      arity = "0..1",
      description = "A set-up, invitation or recovery link.")
  private @Nullable String link;

  @Override
  public void run() {
    if (link == null) {
      replace(ApiClient.fromEnvironment());
    } else {
      useLink(link.strip());
    }
  }

  private static void useLink(String link) {
    URI url = Urls.parse(link);
    if (url == null
        || url.getHost() == null
        || !link.matches("https?://[^/]+" + Links.PATH + "[\\w-]+")) {
      throw new Failure(
          2, "LINK: expected the whole link, such as http://localhost:8750/enrol/tg_...");
    }
    ApiClient api =
        new ApiClient(
            URI.create(url.getScheme() + "://" + url.getRawAuthority()), Links.secretOf(link));
    JsonNode offer = api.get("/enrolment");
    Function<String, JsonNode> finish = code -> api.call("POST", "/enrolment", answer(offer, code));
    JsonNode done =
        offer.has("uri")
            ? scan(offer.path("uri").asText(), offer.path("secret").asText(), finish)
            : finish.apply("");
    printToken(done.path("user").asText(), done.path("token").asText());
  }

  private static void replace(ApiClient api) {
    if (!api.get("/me").path("authenticator").asBoolean()) {
      throw new Failure(
          1,
          "you have no authenticator to replace; add one in the console, or give a one-time link from an admin or from `toolgate users recover`");
    }
    JsonNode offer = api.call("POST", "/me/authenticator", null);
    scan(
        offer.path("uri").asText(),
        offer.path("secret").asText(),
        code ->
            api.call("PUT", "/me/authenticator", answer(offer, code).setAll(UsersCommand.proof())));
    System.out.println("Replaced your authenticator.");
  }

  /** Shows the secret, and asks for its code again while {@code finish} finds that invalid. */
  static <T> T scan(String uri, String secret, Function<String, T> finish) {
    System.err.printf(
        "Scan this with an authenticator app:%n%n%s%nOr type in this key: %s%n",
        Qr.terminal(uri), secret);
    for (int tries = 1; ; tries++) {
      try {
        return finish.apply(Terminal.ask("Code that the app shows for it: "));
      } catch (Failure failure) {
        if (failure.exitCode() != 2 || tries == TRIES) {
          throw failure;
        }
        System.err.println(failure.getMessage());
      }
    }
  }

  static void printToken(String user, String token) {
    System.err.printf(
        "%s is enrolled. This API token is shown once. Give it to toolgate's commands at their prompt or as TOOLGATE_USER_TOKEN, and never to an agent.%n",
        user);
    System.out.println(token);
  }

  private static ObjectNode answer(JsonNode offer, String code) {
    return Json.object().put("ticket", offer.path("ticket").asText()).put("newCode", code);
  }
}
