package dev.toolgate.sandbox;

import static dev.toolgate.sandbox.Libc.C;
import static dev.toolgate.sandbox.Libc.checked;

import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.io.IOException;

/** Moves this process to another operating-system account, for good. */
final class Account {
  // Offsets into a 64-bit struct passwd.
  private static final int USER = 16;
  private static final int GROUP = 20;
  private static final int HOME = Platform.isMac() ? 48 : 32;

  private Account() {}

  static void become(String name) throws IOException {
    Pointer entry = C.getpwnam(name);
    if (entry == null) {
      throw new IOException("runAs: this machine has no account named " + name);
    }
    int user = entry.getInt(USER);
    int group = entry.getInt(GROUP);
    String home = entry.getPointer(HOME).getString(0);
    String purpose = "runAs: switching to " + name + " takes root";
    if (user != C.geteuid()) {
      checked(C.initgroups(name, group), purpose);
      checked(C.setgid(group), purpose);
      checked(C.setuid(user), purpose);
    }
    checked(C.setenv("HOME", home, 1), purpose);
    checked(C.setenv("USER", name, 1), purpose);
    checked(C.setenv("LOGNAME", name, 1), purpose);
  }
}
