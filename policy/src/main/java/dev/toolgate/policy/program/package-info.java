/** Knows how common programs use their options and operands. */
package dev.toolgate.policy.program;
