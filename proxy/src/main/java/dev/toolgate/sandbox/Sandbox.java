package dev.toolgate.sandbox;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.toolgate.config.CeilingConfig;
import dev.toolgate.policy.AllowedHosts;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.model.FileAccess;
import dev.toolgate.policy.model.PolicySpec;
import dev.toolgate.policy.text.Words;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a policy or a ceiling lets a confined server reach. Policies that give equal values share a
 * server's instance.
 *
 * @param fences each lists directories as {@code files} does, and a path must pass them all
 * @param deny hidden paths, as the policy has them
 * @param domains null if the network stays open
 * @param ownPaths Toolgate's configuration and data
 */
public record Sandbox(
    @Nullable String workspace,
    List<Map<String, FileAccess>> fences,
    List<String> deny,
    List<String> unprotect,
    @Nullable List<String> domains,
    String home,
    List<String> ownPaths,
    @Nullable String runAs) {

  /** That of a ceiling with {@code shell = "sandboxed"}. */
  public static Sandbox of(CeilingConfig ceiling) {
    PolicySpec spec = ceiling.policy().spec();
    return new Sandbox(
        spec.workspace(),
        List.of(requireNonNull(spec.files())),
        spec.deny(),
        List.of(),
        spec.sandbox().domains(),
        ceiling.machine().home(),
        ceiling.machine().ownPaths(),
        ceiling.runAs());
  }

  /** That of a policy with a workspace, within the server's ceiling if it has one. */
  public static Sandbox of(Policy policy, @Nullable CeilingConfig ceiling) {
    PolicySpec spec = policy.spec();
    String workspace = requireNonNull(spec.workspace());
    String home = policy.machine().home();
    Map<String, FileAccess> files = new HashMap<>(requireNonNullElse(spec.files(), Map.of()));
    FileAccess around =
        files.entrySet().stream()
            .filter(entry -> path(workspace, home).startsWith(path(entry.getKey(), home)))
            .max(Comparator.comparingInt(entry -> path(entry.getKey(), home).getNameCount()))
            .map(Map.Entry::getValue)
            .orElse(FileAccess.RW);
    // What a policy says of everywhere else is for the calls that it can judge.
    files.remove("*");
    files.put(workspace, around);
    List<String> domains = requireNonNullElse(spec.sandbox().domains(), List.of());
    if (ceiling == null) {
      return new Sandbox(
          workspace,
          List.of(files),
          spec.deny(),
          spec.unprotect(),
          domains,
          policy.machine().home(),
          policy.machine().ownPaths(),
          null);
    }
    PolicySpec limit = ceiling.policy().spec();
    return new Sandbox(
        workspace,
        limit.files() == null ? List.of(files) : List.of(files, limit.files()),
        Stream.concat(spec.deny().stream(), limit.deny().stream()).toList(),
        List.of(),
        limit.sandbox().domains() == null
            ? domains
            : AllowedHosts.common(domains, limit.sandbox().domains()),
        ceiling.machine().home(),
        ceiling.machine().ownPaths(),
        ceiling.runAs());
  }

  /** A path as a file wrote it, with the home filled in. */
  Path path(String written) {
    return path(written, home);
  }

  private static Path path(String written, String home) {
    return Path.of(written.equals("*") ? "/" : Words.withHome(written, home));
  }
}
