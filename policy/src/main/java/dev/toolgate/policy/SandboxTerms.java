package dev.toolgate.policy;

import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Finding.Kind;
import dev.toolgate.policy.model.SandboxSpec;
import dev.toolgate.policy.model.Verdict;
import java.util.List;

/** What running in a sandbox, or asking to leave it, changes in a call's findings. */
public final class SandboxTerms {
  /** The argument by which a call asks to leave the policy's sandbox. */
  public static final String UNSANDBOXED = "unsandboxed";

  /** An approval would be wasted on a command that the sandbox then stops. */
  static final Finding MUST_LEAVE =
      Finding.deny(
          Kind.SANDBOX,
          "sandbox.runs-later",
          "The sandbox keeps a command from setting up what runs later. Call it again with unsandboxed: true, which a person must approve.");

  private SandboxTerms() {}

  /** Some clients give every argument as a string. */
  static boolean asksToLeave(Action action) {
    return action.arguments().path(UNSANDBOXED).asText().equals("true");
  }

  static Finding leaving(SandboxSpec sandbox) {
    return sandbox.escapable()
        ? Finding.ask(
            Kind.SANDBOX,
            "sandbox.escape",
            "This call leaves the sandbox: it would run with the user's own files, keys and network.")
        : Finding.deny(
            Kind.SANDBOX,
            "sandbox.escape",
            "This policy lets no command leave the sandbox. Call it without `unsandboxed`.");
  }

  static void liftSoftAsks(List<Finding> findings) {
    if (findings.removeIf(Finding::isSoftAsk)) {
      findings.add(
          0,
          new Finding(
              Kind.NONE,
              Verdict.ALLOW,
              "sandbox.autoAllow",
              "It runs in the sandbox, where this policy asks nobody."));
    }
  }
}
