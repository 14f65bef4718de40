package dev.toolgate.policy.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entry under a policy's {@code tools}.
 *
 * @param allowedDomains null if the entry has no such key; an empty list allows no URL
 */
public record ToolRule(
    @Nullable Mode mode,
    List<String> requireConfirmForPaths,
    @Nullable List<String> allowedDomains) {}
