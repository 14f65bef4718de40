package dev.toolgate.access.admin;

import dev.toolgate.config.Section;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import dev.toolgate.text.Visible;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What must be true of an entry for a change of it to go ahead. */
public interface Precondition {
  Precondition NONE = (name, etag) -> {};

  /** For an entry that is meant to be new, since saving would replace one of the same name. */
  Precondition ABSENT =
      (name, etag) -> {
        if (etag != null) {
          throw Problem.conflict("The name " + name + " is taken. Choose another.");
        }
      };

  /** Throws a {@link Problem} or returns. The tag is null if there is no such entry. */
  void check(String name, @Nullable String etag);

  /** Checks inside the change's transaction, so that nothing can come in between. */
  default void check(Settings.Edit edit, Section section, String name) {
    check(Visible.shortened(name, 128), edit.etag(section, name));
  }

  /** Takes the value of an {@code If-Match} header, and refuses with 412. */
  static Precondition ifMatch(String header) {
    List<String> tags = Stream.of(header.split(",")).map(String::strip).toList();
    return (name, etag) -> {
      if (etag == null) {
        throw new Problem(412, name + " has been deleted meanwhile. Nothing was changed.");
      }
      if (!tags.contains(etag) && !tags.contains("*")) {
        throw new Problem(
            412, name + " has been changed meanwhile. Nothing was done; look at it again.");
      }
    };
  }
}
