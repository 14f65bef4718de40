package dev.toolgate.guardian;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.model.GuardianConfig;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is particular to one model API. */
sealed interface Provider permits OpenAi, Anthropic {
  URI endpoint();

  Map<String, String> headers(@Nullable String apiKey);

  /**
   * The request's body; if {@code structured}, it holds the model to {@link ModelAnswer#schema}.
   */
  ObjectNode request(String call, boolean structured);

  /** The model's text in a successful reply. Throws if it refused or was cut off. */
  String content(JsonNode reply);

  static Provider of(GuardianConfig settings) {
    String model = settings.model();
    if (model == null) {
      throw new IllegalArgumentException("guardian.model is required with " + settings.provider());
    }
    return switch (settings.provider()) {
      case "openai" ->
          new OpenAi(
              at(settings.baseUrl(), "https://api.openai.com/v1", "/chat/completions"),
              model,
              settings.effort());
      case "anthropic" ->
          new Anthropic(
              at(settings.baseUrl(), "https://api.anthropic.com", "/v1/messages"),
              model,
              settings.effort());
      default ->
          throw new IllegalArgumentException(
              "guardian.provider is \""
                  + settings.provider()
                  + "\"; expected rules, openai or anthropic");
    };
  }

  /** Takes a base with a final slash or a query, and one that already has some of the path. */
  private static URI at(@Nullable String configured, String usual, String path) {
    String url = configured == null ? usual : configured;
    int query = url.contains("?") ? url.indexOf('?') : url.length();
    String base = url.substring(0, query).replaceFirst("/+$", "");
    int overlap = path.length();
    while (overlap > 0 && !base.endsWith(path.substring(0, overlap))) {
      overlap = path.lastIndexOf('/', overlap - 1);
    }
    return URI.create(base + path.substring(overlap) + url.substring(query));
  }
}
