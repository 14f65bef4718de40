package dev.toolgate.config;

import dev.toolgate.policy.tool.ToolConfig;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An upstream server. It has either a {@code command} or a {@code url}.
 *
 * @param profile chosen, or recognised from the package or URL
 * @param remote whether a command's server works on another machine's files
 * @param relay which of {@code sampling} and {@code roots} the server may ask of a client
 * @param enabledTools null for all
 * @param digest of the whole entry, and of its ceiling
 */
public record ServerConfig(
    String name,
    @Nullable String command,
    List<String> args,
    Map<String, String> env,
    @Nullable Path cwd,
    @Nullable URI url,
    Map<String, String> headers,
    Transport transport,
    Duration timeout,
    @Nullable String profile,
    Map<String, ToolConfig> tools,
    boolean trustAnnotations,
    boolean pinTools,
    @Nullable CeilingConfig ceiling,
    boolean remote,
    Set<String> relay,
    boolean disabled,
    @Nullable Set<String> enabledTools,
    Set<String> disabledTools,
    @Nullable OAuth oauth,
    String digest) {

  /** How a {@code url} is spoken to. {@code AUTO} tries Streamable HTTP and then HTTP+SSE. */
  public enum Transport {
    AUTO,
    HTTP,
    SSE
  }

  /** How the gateway signs in to the server. With no {@code clientId} it registers itself. */
  public record OAuth(
      @Nullable String clientId, @Nullable String clientSecret, List<String> scopes) {
    @Override
    public String toString() {
      return "client " + clientId;
    }
  }

  /** Whether the server's paths are those of this machine's disk. */
  public boolean local() {
    return command != null && !remote;
  }

  /** Whether {@code enabledTools} and {@code disabledTools} let a tool through. */
  public boolean offers(String tool) {
    return (enabledTools == null || enabledTools.contains(tool)) && !disabledTools.contains(tool);
  }

  @Override
  public String toString() {
    return "server " + name;
  }
}
