package dev.toolgate.policy.model;

import java.util.List;

/** The look-ups that judging a local server's paths needs. Neither method throws. */
public interface Disk {
  /** A disk on which nothing is found, for servers that run elsewhere. */
  Disk NONE =
      new Disk() {
        @Override
        public String resolve(String path) {
          return path;
        }

        @Override
        public List<String> list(String directory) {
          return List.of();
        }
      };

  /**
   * Where the kernel would take an absolute path: every symlink is followed, a dangling one too,
   * and a {@code ..} goes up from the link's target. What does not exist yet is kept as written.
   */
  String resolve(String path);

  /** The names in a directory; none if it is missing, unreadable or no directory. */
  List<String> list(String directory);
}
