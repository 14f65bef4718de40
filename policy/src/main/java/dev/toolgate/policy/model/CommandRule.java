package dev.toolgate.policy.model;

import org.jspecify.annotations.Nullable;

/**
 * One of a policy's ordered command rules.
 *
 * @param match words with {@code *} wildcards
 * @param place where the rule stands, such as {@code toolgate.yaml:12}
 */
public record CommandRule(
    String match, Verdict action, @Nullable String reason, @Nullable String place) {}
