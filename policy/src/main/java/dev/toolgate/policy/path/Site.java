package dev.toolgate.policy.path;

/** Whose file system a path is in. */
public enum Site {
  /** This machine's, so its symlinks and directories can be looked at. */
  LOCAL,
  REMOTE,
  /** A container's, whose system directories are its image and not the machine's. */
  CONTAINER
}
