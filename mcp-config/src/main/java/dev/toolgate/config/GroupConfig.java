package dev.toolgate.config;

import java.util.Set;

/** Some users, and the servers that only they can reach. */
public record GroupConfig(String name, Set<String> members, Set<String> servers) {}
