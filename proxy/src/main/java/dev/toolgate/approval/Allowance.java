package dev.toolgate.approval;

import dev.toolgate.policy.model.PathUse;
import dev.toolgate.problem.Problem;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A remembered yes to soft asks for one tool.
 *
 * @param identity the connection's
 * @param session the MCP session that it ends with; null for {@code always} and for a stateless
 *     client
 * @param fingerprint what a call must have in common with the approved one; null if nothing
 * @param covers that, in words
 * @param orphaned whether its session has ended, and no other can take it over by repeating the
 *     call
 */
public record Allowance(
    String id,
    Remember scope,
    String connection,
    String identity,
    String requester,
    @Nullable String sender,
    @Nullable String session,
    String tool,
    @Nullable String fingerprint,
    @Nullable String pathPrefix,
    String covers,
    String grantedBy,
    Instant createdAt,
    Instant activeAt,
    boolean orphaned) {

  /** Refuses a way of remembering that the request does not permit. */
  static void check(Approval approval, Remember remember, @Nullable String pathPrefix) {
    if (remember == Remember.ONCE) {
      if (pathPrefix != null) {
        throw Problem.invalid("pathPrefix goes with remember: session or always.");
      }
      return;
    }
    if (approval.hard()) {
      throw Problem.invalid(
          "Request "
              + approval.id()
              + " cannot be remembered: the rule "
              + approval.rule()
              + " takes a person's answer each time.");
    }
    if (!Eligibility.permitsAllowances(approval.terms().approval())) {
      throw Problem.invalid(
          "A yes is remembered only under approvers: requester with a quorum of one.");
    }
    if (pathPrefix != null && !holdsAllPaths(pathPrefix, approval.details().facts().paths())) {
      throw Problem.invalid(
          "pathPrefix must be an absolute directory that holds all of the call's paths.");
    }
  }

  private static boolean holdsAllPaths(String prefix, List<PathUse> paths) {
    String directory = prefix.replace('\\', '/').replaceFirst("/*$", "/");
    return !prefix.isEmpty()
        && !paths.isEmpty()
        && paths.stream()
            .allMatch(
                use ->
                    (use.path() + "/")
                        .regionMatches(
                            !directory.startsWith("/"), 0, directory, 0, directory.length()));
  }
}
