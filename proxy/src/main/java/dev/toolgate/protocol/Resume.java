package dev.toolgate.protocol;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/** What a repeated request carries in answer to {@link Reply.InputNeeded}. */
public record Resume(@Nullable ObjectNode responses, @Nullable String state) {}
