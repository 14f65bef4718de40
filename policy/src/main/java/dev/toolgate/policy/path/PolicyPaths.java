package dev.toolgate.policy.path;

import dev.toolgate.policy.model.Disk;
import dev.toolgate.policy.text.Marks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Resolves the paths that a policy names, once, when it is compiled. */
public record PolicyPaths(PathNames names, Disk disk, @Nullable String workspace) {

  /** The path as written and, where a symlink leads to it, as it really is. */
  List<String> spellings(String text) {
    boolean fromWorkspace =
        workspace != null && (text.equals(".") || text.startsWith("./") || text.startsWith("../"));
    String base =
        workspace != null && fromWorkspace ? names.absolute(workspace, "/") : Marks.UNKNOWN;
    String path = names.absolute(text, base);
    if (Marks.isUnknown(path.charAt(0))) {
      return List.of(path.length() > 2 ? path.substring(2) : "**");
    }
    String real = names.absolute(disk.resolve(path), "/");
    return real.equals(path) ? List.of(path) : List.of(path, real);
  }
}
