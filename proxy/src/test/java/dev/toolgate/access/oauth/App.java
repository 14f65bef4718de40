package dev.toolgate.access.oauth;

import static dev.toolgate.access.Office.GATEWAY;
import static dev.toolgate.access.Office.actor;
import static dev.toolgate.access.Office.bean;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.testing.Http;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An OAuth client that sends exactly what a test says. Pairs replace parameters; null removes one.
 */
record App(String id, String redirect) {
  // RFC 7636, appendix B.
  static final String VERIFIER = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
  static final String CHALLENGE = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";
  static final String CALLBACK = "http://127.0.0.1:7777/callback";

  static Http.Response register(String metadata) {
    return Http.send(
        "POST",
        GATEWAY.url() + "/oauth/register",
        metadata.replace('\'', '"'),
        "Content-Type",
        "application/json");
  }

  static App registered(String redirect) {
    GATEWAY.clock().advance(Duration.ofSeconds(1));
    Http.Response reply =
        register("{'client_name': 'My App', 'redirect_uris': ['" + redirect + "']}");
    assertThat(reply.status()).as(reply.text()).isEqualTo(201);
    return new App(reply.json().path("client_id").asText(), redirect);
  }

  static String parameter(URI uri, String name) {
    return Parameters.parse(uri.getRawQuery()).get(name);
  }

  String query(String... pairs) {
    return encode(
        Map.of(
            "response_type",
            "code",
            "client_id",
            id,
            "redirect_uri",
            redirect,
            "state",
            "a b&c",
            "code_challenge",
            CHALLENGE,
            "code_challenge_method",
            "S256",
            "resource",
            GATEWAY.url() + "/mcp"),
        pairs);
  }

  ConsentStep review(String user, String... pairs) {
    return bean(Consents.class).review(actor(user), query(pairs));
  }

  String code(String user) {
    ConsentStep.Ask ask = (ConsentStep.Ask) review(user);
    return parameter(
        bean(Consents.class)
            .allow(actor(user), ask.ticket(), "shared", Set.of(ToolKind.READ), List.of("up")),
        "code");
  }

  Http.Response exchange(String code, String... pairs) {
    return post(
        "token",
        encode(
            Map.of(
                "grant_type",
                "authorization_code",
                "code",
                code,
                "client_id",
                id,
                "redirect_uri",
                redirect,
                "code_verifier",
                VERIFIER),
            pairs));
  }

  JsonNode signIn(String user) {
    Http.Response reply = exchange(code(user));
    assertThat(reply.status()).as(reply.text()).isEqualTo(200);
    return reply.json();
  }

  Http.Response refresh(JsonNode tokens, String... pairs) {
    return post(
        "token",
        encode(
            Map.of(
                "grant_type",
                "refresh_token",
                "refresh_token",
                tokens.path("refresh_token").asText(),
                "client_id",
                id),
            pairs));
  }

  static Http.Response post(String endpoint, String form, String... headers) {
    Stream<String> type = Stream.of("Content-Type", "application/x-www-form-urlencoded");
    return Http.send(
        "POST",
        GATEWAY.url() + "/oauth/" + endpoint,
        form,
        Stream.concat(type, Stream.of(headers)).toArray(String[]::new));
  }

  private static String encode(Map<String, String> usual, String... pairs) {
    Map<String, List<String>> all = new HashMap<>();
    usual.forEach((name, value) -> all.put(name, List.of(value)));
    for (int i = 0; i < pairs.length; i += 2) {
      all.remove(pairs[i]);
      if (pairs[i + 1] != null) {
        all.put(pairs[i], List.of(pairs[i + 1]));
      }
    }
    return URLUtils.serializeParameters(all);
  }
}
