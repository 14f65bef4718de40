package dev.toolgate.policy.model;

import java.util.List;

/**
 * The machine that Toolgate runs on.
 *
 * @param home what {@code ~} stands for
 * @param ownPaths Toolgate's configuration file and data directory, as absolute paths
 */
public record Machine(String home, List<String> ownPaths, Disk disk) {
  public Machine {
    ownPaths = List.copyOf(ownPaths);
  }
}
