package dev.toolgate.serve;

import com.sun.jna.Native;
import com.sun.jna.Platform;

/**
 * Linux's table of this process's open files. Each time it doubles, whoever opens a socket waits
 * for a tenth of a second on a busy machine, and so would all of an event loop's clients.
 */
final class DescriptorTable {
  private static final int SLOTS = 16_384;
  private static final int F_DUPFD_CLOEXEC = 1030;
  private static final int STANDARD_ERROR = 2;

  private static final class Libc {
    static {
      Native.register(Libc.class, Platform.C_LIBRARY_NAME);
    }

    static native int fcntl(int descriptor, int command, int argument);

    static native int close(int descriptor);
  }

  private DescriptorTable() {}

  /** Grows the table in one step, as far as the account's limit allows. It never shrinks again. */
  static void grow() {
    try {
      for (int slots = SLOTS; slots > 0 && Platform.isLinux(); slots /= 2) {
        int last = Libc.fcntl(STANDARD_ERROR, F_DUPFD_CLOEXEC, slots - 1);
        if (last >= 0) {
          Libc.close(last);
          return;
        }
      }
    } catch (LinkageError unavailable) {
      // The table then grows as it is needed.
    }
  }
}
