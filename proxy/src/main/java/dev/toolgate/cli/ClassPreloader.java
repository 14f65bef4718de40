package dev.toolgate.cli;

import com.sun.net.httpserver.HttpServer;
import dev.toolgate.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Loads the classes that short commands need, so that the launcher can have the JVM archive them.
 * It touches only a temporary file and a socket of its own.
 */
final class ClassPreloader {
  private static final String CONFIG =
      """
      mcpServers: {files: {command: npx, args: ["@modelcontextprotocol/server-filesystem"]}}
      policies: {sample: {deny: ["**/*.pem"], commands: {presets: [no-destructive]}}}
      """;

  private ClassPreloader() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Main.commandLine("").execute("--help");
    Main.commandLine("").execute("--version");
    check();
    request();
    System.exit(0);
  }

  private static void check() throws IOException {
    Path file = Files.writeString(Files.createTempFile("toolgate", ".yaml"), CONFIG);
    try {
      Main.commandLine("check")
          .execute("check", "--config=" + file, "--policy=sample", "--command=git log | wc > $F");
    } finally {
      Files.delete(file);
    }
  }

  private static void request() throws IOException, InterruptedException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getRequestBody().transferTo(exchange.getResponseBody());
          }
        });
    server.start();
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.getAddress().getPort()))
            .version(HttpClient.Version.HTTP_1_1)
            .POST(HttpRequest.BodyPublishers.ofString(Json.text(Json.object().put("id", 1))))
            .build();
    Json.read(
        HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body());
  }
}
