package dev.toolgate.upstream;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.ServerConfig;

/** A prompt: its server's own name for it, and its definition under the name that clients see. */
public record Prompt(ServerConfig server, String name, ObjectNode listed) {}
