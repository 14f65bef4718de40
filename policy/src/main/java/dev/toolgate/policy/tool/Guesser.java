package dev.toolgate.policy.tool;

import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.tool.NameHints.Hint;
import java.net.URL;
import java.util.List;

/**
 * Gives a role to a string that neither the configuration nor a profile mentions. A path counts as
 * written unless something says that it is only read, because a write is judged more strictly.
 */
final class Guesser {
  private final boolean readOnly;
  private final boolean reads;
  private final boolean deletes;
  private final boolean moves;
  private final boolean tree;

  Guesser(String tool, ToolKind kind) {
    List<String> words = NameHints.split(tool);
    readOnly = kind.onlyLooks();
    deletes = !readOnly && NameHints.any(words, NameHints.DELETING_VERBS);
    moves = !readOnly && NameHints.any(words, NameHints.MOVING_VERBS);
    tree = deletes || moves || NameHints.any(words, NameHints.COPYING_VERBS);
    reads =
        kind != ToolKind.EDIT
            && !deletes
            && !moves
            && NameHints.any(words, NameHints.READING_VERBS)
            && !NameHints.any(words, NameHints.WRITING_VERBS);
  }

  Meaning guess(List<String> name, Hint hint, String value, Fields siblings) {
    return switch (hint) {
      case TEXT -> Meaning.TEXT;
      case COMMAND, COMMANDS -> Meaning.of(Role.COMMAND);
      case CWD -> Meaning.of(Role.CWD);
      case HOST -> Meaning.of(Role.HOST);
      case APP -> Meaning.of(Role.APP);
      case URL -> Shapes.isFileUrl(value) ? path(name, siblings) : Meaning.of(Role.URL);
      case PATH, MAYBE_PATH, NONE -> {
        if (Shapes.isWebUrl(value)) {
          // As a path, "http://../../x" is an ordinary relative one.
          yield hint == Hint.PATH && value.contains("..")
              ? path(name, siblings)
              : Meaning.of(Role.URL);
        }
        yield hint == Hint.PATH || Shapes.isPath(value) || (hint == Hint.MAYBE_PATH && tree)
            ? path(name, siblings)
            : Meaning.TEXT;
      }
    };
  }

  private Meaning path(List<String> name, Fields siblings) {
    return Meaning.of(pathRole(name, siblings), tree);
  }

  private Role pathRole(List<String> name, Fields siblings) {
    if (NameHints.any(name, NameHints.OUTPUTS)) {
      return Role.WRITE;
    }
    if (readOnly) {
      return Role.READ;
    }
    if (deletes) {
      return Role.DELETE;
    }
    if (NameHints.any(name, NameHints.INPUTS)) {
      return moves ? Role.WRITE : Role.READ;
    }
    return reads && !hasContent(siblings) ? Role.READ : Role.WRITE;
  }

  private static boolean hasContent(Fields siblings) {
    for (String key : NameHints.CONTENTS) {
      if (!siblings.spellings(key).isEmpty()) {
        return true;
      }
    }
    return false;
  }
}
