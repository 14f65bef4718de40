package dev.toolgate.policy.model;

/**
 * A path that a call touches.
 *
 * @param path absolute, with forward slashes; {@code …} stands for a part that is unknown
 * @param inWorkspace false too where the policy sets no workspace
 */
public record PathUse(String path, Access access, boolean inWorkspace) {}
