package dev.toolgate.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.model.GuardianMode;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A policy: the compiled firewall and mode, and the settings of the gate's other stages.
 *
 * @param offeredTo users and groups who may choose it for connections that they make themselves
 * @param commands the {@code commands} key as written, which a device checks again
 * @param digest of the entry, whatever file or line it stands on
 */
public record PolicyConfig(
    String name,
    Policy policy,
    Set<String> offeredTo,
    List<Allowance> allowances,
    Guardian guardian,
    Approval approval,
    @Nullable Escalation escalation,
    Results results,
    @Nullable RateLimit rateLimit,
    @Nullable ObjectNode commands,
    String digest) {

  /** A standing yes to soft asks. Its tool is a full name, a glob or the upstream's own name. */
  public record Allowance(String tool, @Nullable String pathPrefix) {}

  /** Which calls are reviewed, and whether a person is asked in place of a block or an error. */
  public record Guardian(GuardianMode mode, boolean askOnRisk, boolean askOnError) {}

  /** Who must agree to a held call, and how. */
  public record Approval(
      Approvers approvers, int quorum, Duration timeout, boolean secondFactorRequired) {}

  /** Who may answer a request. */
  public enum Approvers {
    REQUESTER,
    ADMINS,
    OTHER
  }

  /** When a connection is demoted to {@code manual}, and lifted again. */
  public record Escalation(int demoteAfterFailures, int promoteAfterSuccesses) {}

  /** What is done with results. */
  public record Results(Injection injection, boolean redactSecrets) {}

  /** What is done about suspected prompt injection. */
  public enum Injection {
    OFF,
    LOG,
    WARN,
    BLOCK
  }

  /** So many upstream requests in each period. */
  public record RateLimit(long amount, Duration period) {}
}
