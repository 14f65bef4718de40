package dev.toolgate.policy.model;

import java.util.List;

/**
 * The machine that Toolgate runs on.
 *
 * @param home what {@code ~} stands for
 * @param ownPaths Toolgate's configuration file and data directory, as absolute paths
 * @param programDirectories the absolute directories on its {@code PATH}
 */
public record Machine(
    String home, List<String> ownPaths, List<String> programDirectories, Disk disk) {
  public Machine(String home, List<String> ownPaths, Disk disk) {
    this(home, ownPaths, List.of(), disk);
  }

  public Machine {
    ownPaths = List.copyOf(ownPaths);
  }
}
