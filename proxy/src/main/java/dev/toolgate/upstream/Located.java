package dev.toolgate.upstream;

import dev.toolgate.config.ServerConfig;

/** A server, and its own form of a URI that a client named. */
public record Located(ServerConfig server, String uri) {}
