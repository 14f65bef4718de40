package dev.toolgate.policy.path;

import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.text.Marks;

/** The wording of the path firewall's refusals. */
final class PathRefusals {
  private PathRefusals() {}

  static Finding wipe(String path) {
    return Finding.deny(
        Finding.Kind.ALWAYS_DENIED,
        "always.wipe",
        "This would wipe "
            + Marks.quote(path)
            + ", which no policy allows. Delete only the files that you mean.");
  }

  static Finding rawDisk(String path) {
    return Finding.deny(
        Finding.Kind.ALWAYS_DENIED,
        "always.raw-disk",
        "This would write to the raw disk "
            + Marks.quote(path)
            + ", which no policy allows. Write to a file instead.");
  }

  static Finding hidden(Touch touch, String glob) {
    return new Finding(
        Finding.Kind.HIDDEN_PATH,
        Verdict.DENY,
        "deny",
        Marks.quote(touch.text())
            + " is hidden by the glob `"
            + glob
            + "`, so it appears not to exist.",
        null,
        Marks.show(touch.text()),
        false);
  }

  static Finding holdsHidden(Touch touch) {
    return Finding.deny(
        Finding.Kind.FILES,
        "files",
        Marks.quote(touch.text())
            + " cannot be used as a whole. Name the files in it that you need.");
  }

  static Finding outsideFiles(String path) {
    return Finding.deny(
        Finding.Kind.FILES,
        "files",
        Marks.quote(path)
            + " is outside the directories that this policy may use. Work inside them, or ask an admin to add it to `files`.");
  }

  static Finding readOnly(String path, boolean tree) {
    return Finding.deny(
        Finding.Kind.FILES,
        "files",
        Marks.quote(path)
            + (tree ? " is, or holds a directory that is," : " is")
            + " read-only under this policy. Write elsewhere, or ask an admin to make it `rw` in `files`.");
  }

  static Finding isProtected(String path, Protection row, Use use, boolean held) {
    String what = Marks.quote(path) + (held ? " holds a path that " : " ") + row.description;
    if (row.onlyAsks()) {
      return Finding.ask(
          Finding.Kind.RUNS_LATER,
          row.rule,
          what + ", outside any call, so a person must agree to a change.");
    }
    String next =
        held
            ? "Name the files in it that you need."
            : row == Protection.OWN
                ? "No policy can open it."
                : "Do without it, or ask an admin to list it under `unprotect`.";
    return Finding.deny(
        Finding.Kind.PROTECTED_PATH,
        row.rule,
        what + ", so it may not be " + (use.changes() ? "changed" : "read") + ". " + next);
  }
}
