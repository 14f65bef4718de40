package dev.toolgate.policy;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The server that would carry an action out.
 *
 * @param local whether its paths are on this machine's disk
 * @param confined whether the kernel confines it
 */
public record Target(
    Directories directories, boolean local, boolean confined, @Nullable Ceiling ceiling) {

  /**
   * Where the server starts a relative path.
   *
   * @param inTurn the first counts, and for a path that leaves it, each of the others too
   * @param configured false if no admin chose them. Such a server may well work in the policy's
   *     workspace, so a path must pass from there too
   */
  public record Directories(List<String> inTurn, boolean configured) {
    public static final Directories UNKNOWN = new Directories(List.of(), false);

    public static Directories of(String directory) {
      return new Directories(List.of(directory), true);
    }
  }

  /**
   * A machine's own limits, which no policy or approval lifts.
   *
   * @param cwd the server's working directory
   * @param served other directories at which a tool that runs no command may start a relative path
   */
  public record Ceiling(Policy policy, String cwd, List<String> served) {}

  /** An unconfined server with no ceiling, whose directory may be unknown. */
  public static Target plain(@Nullable String directory, boolean local) {
    return new Target(
        directory == null ? Directories.UNKNOWN : Directories.of(directory), local, false, null);
  }

  /** The same server, in another directory. */
  public Target in(String directory) {
    return new Target(
        Directories.of(directory),
        local,
        confined,
        ceiling == null ? null : new Ceiling(ceiling.policy(), directory, ceiling.served()));
  }
}
