package dev.toolgate.sandbox;

import static dev.toolgate.sandbox.Libc.C;
import static dev.toolgate.sandbox.Libc.checked;

import com.sun.jna.Platform;
import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * A JVM that restricts itself and then becomes the server. Landlock binds one thread, and {@code
 * exec} from that thread ends all others, so nothing unconfined is left.
 */
final class Launcher {
  static final String RUN_AS = "RUN_AS";

  private static final int F_SETFD = 2;
  private static final int FD_CLOEXEC = 1;

  private Launcher() {}

  /** Takes pairs of {@link #RUN_AS} and a name or of a level and a path, "--", and the command. */
  public static void main(String[] args) {
    String account = null;
    Map<Path, AccessLevel> fence = new HashMap<>();
    try {
      int at = 0;
      for (; !args[at].equals("--"); at += 2) {
        if (args[at].equals(RUN_AS)) {
          account = args[at + 1];
        } else {
          fence.put(Path.of(args[at + 1]), AccessLevel.valueOf(args[at]));
        }
      }
      if (!Platform.is64Bit()) {
        throw new IOException("a sandbox and runAs need a 64-bit Java");
      }
      Landlock landlock = fence.isEmpty() ? null : new Landlock(fence);
      leaveNothingToInherit();
      if (account != null) {
        Account.become(account);
      }
      if (landlock != null) {
        landlock.enforce();
      }
      String[] server = Arrays.copyOfRange(args, at + 1, args.length);
      String hint = landlock == null ? "" : " (is its directory in the ceiling's files?)";
      checked(C.execvp(server[0], server), "cannot run " + server[0] + hint);
    } catch (IOException | InvalidPathException | LinkageError e) {
      System.err.println("toolgate: " + e.getMessage());
    }
    Runtime.getRuntime().halt(2);
  }

  /** An open file would outlast the rules, and the JVM blocks signals that the server expects. */
  private static void leaveNothingToInherit() throws IOException {
    String[] descriptors = new File("/dev/fd").list();
    if (descriptors == null) {
      throw new IOException("cannot list the open files in /dev/fd");
    }
    for (String descriptor : descriptors) {
      if (Integer.parseInt(descriptor) > 2) {
        C.fcntl(Integer.parseInt(descriptor), F_SETFD, FD_CLOEXEC);
      }
    }
    int setMask = Platform.isMac() ? 3 : 2;
    checked(C.sigprocmask(setMask, new byte[128], new byte[128]), "unblocking signals");
  }
}
