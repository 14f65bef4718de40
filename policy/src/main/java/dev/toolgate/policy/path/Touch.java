package dev.toolgate.policy.path;

import dev.toolgate.policy.model.PathNote;
import java.util.EnumSet;
import java.util.Set;

/**
 * A path as a call names it, and what the call does there.
 *
 * @param base the directory that a relative path starts from; {@link Marks#UNKNOWN} if none is
 *     known
 * @param tree whether a directory's whole content is meant
 */
public record Touch(
    String text, String base, Use use, boolean tree, Site site, Set<PathNote> notes) {
  public Touch(String text, String base, Use use, boolean tree, Site site) {
    this(text, base, use, tree, site, Set.of());
  }

  public Touch noting(PathNote note) {
    Set<PathNote> more = EnumSet.of(note);
    more.addAll(notes);
    return new Touch(text, base, use, tree, site, more);
  }
}
