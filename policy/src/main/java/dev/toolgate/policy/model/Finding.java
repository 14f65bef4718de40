package dev.toolgate.policy.model;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One check's answer.
 *
 * @param rule its name for people, as the docs and the audit log have it
 * @param place where the rule stands in the configuration, if it is one of the policy's own
 * @param path for a hidden path, that path as the call wrote it
 * @param ceiling whether the machine's ceiling found it, and not the caller's policy
 */
public record Finding(
    Kind kind,
    Verdict verdict,
    String rule,
    String reason,
    @Nullable String place,
    @Nullable String path,
    boolean ceiling) {

  /** What was found. Code tells findings apart by this, and never by a rule's name. */
  public enum Kind {
    /** No rule stands in the way. */
    NONE,
    /** The connection, its scopes or its sender may not make the call. */
    ACCESS,
    /** The policy allows no call of this tool. */
    UNUSABLE_TOOL,
    /** The policy allows the tool, but not what these arguments make it do. */
    FORBIDDEN_USE,
    MALFORMED,
    LIMIT,
    PROTECTED_PATH,
    /** The answer must be that the path does not exist, and no more. */
    HIDDEN_PATH,
    FILES,
    /** It would make something run later, outside any call. */
    RUNS_LATER,
    /** It would write a mask where a secret stands. */
    MASKED_WRITE,
    ALWAYS_DENIED,
    DESTRUCTIVE,
    COMMAND_RULE,
    /** One of the policy's {@code rules}. */
    RULE,
    PRESET,
    ALLOWLIST,
    UNANALYSABLE,
    TUNNEL_TARGET,
    APPLICATION,
    /** The policy's terms for this tool have a person agree. */
    TOOL_TERMS,
    /** It asks to leave the sandbox, or there can be none. */
    SANDBOX,
    /** The only kind of ask that something other than a person can lift. */
    MODE,
    /** A soft ask is left to the client's own prompt. */
    DEFERRED,
    ESCALATION,
    GUARDIAN,
    /** A device refused the call on its own machine. */
    DEVICE,
    /** A person or a deciding hook said no. */
    REFUSED;

    private final String word = name().toLowerCase(Locale.ROOT);

    @Override
    public String toString() {
      return word;
    }
  }

  public Finding(Kind kind, Verdict verdict, String rule, String reason) {
    this(kind, verdict, rule, reason, null, null, false);
  }

  public static Finding deny(Kind kind, String rule, String reason) {
    return new Finding(kind, Verdict.DENY, rule, reason);
  }

  public static Finding ask(Kind kind, String rule, String reason) {
    return new Finding(kind, Verdict.APPROVE, rule, reason);
  }

  /** Whether it is an ask that something other than a person can lift. */
  public boolean isSoftAsk() {
    return kind == Kind.MODE && verdict == Verdict.APPROVE;
  }

  /** The same finding, from a rule that stands at this place. */
  public Finding at(@Nullable String rulePlace) {
    return new Finding(kind, verdict, rule, reason, rulePlace, path, ceiling);
  }

  /** The same objection from a ceiling, where there is nobody to ask. */
  public Finding ofCeiling() {
    String why =
        verdict == Verdict.DENY
            ? reason
            : reason + " No approval can lift this machine's ceiling, so it is denied.";
    return new Finding(kind, Verdict.DENY, rule, why, place, path, true);
  }

  /** The stricter of two; of equals, the first. */
  public static @Nullable Finding strictest(@Nullable Finding first, @Nullable Finding second) {
    if (first == null || second == null) {
      return first == null ? second : first;
    }
    return second.verdict.compareTo(first.verdict) > 0 ? second : first;
  }
}
