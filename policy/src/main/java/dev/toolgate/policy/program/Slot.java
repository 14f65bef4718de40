package dev.toolgate.policy.program;

import org.jspecify.annotations.Nullable;

/**
 * An operand, or an option's value.
 *
 * @param index of the word that holds it; -1 if the program implies it
 * @param option null for an operand
 */
public record Slot(int index, @Nullable String option, String value, Sense sense) {}
