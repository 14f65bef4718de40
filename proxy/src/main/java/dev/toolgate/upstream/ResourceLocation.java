package dev.toolgate.upstream;

import dev.toolgate.config.ServerConfig;

/** A server, and its own form of a URI that a client named. */
public record ResourceLocation(ServerConfig server, String uri) {}
