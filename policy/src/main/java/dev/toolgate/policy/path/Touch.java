package dev.toolgate.policy.path;

/**
 * A path as a call names it, and what the call does there.
 *
 * @param base the directory that a relative path starts from; {@link Marks#UNKNOWN} if none is
 *     known
 * @param tree whether a directory's whole content is meant
 */
public record Touch(String text, String base, Use use, boolean tree, Site site) {}
