package dev.toolgate.upstream;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.ServerConfig;

/** A resource or template: its server's own URI for it, and its definition as clients see it. */
public record Resource(ServerConfig server, String uri, ObjectNode listed) {}
