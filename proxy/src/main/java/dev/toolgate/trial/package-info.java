/** Tries calls against a policy without making them, for {@code toolgate check} and the console. */
package dev.toolgate.trial;
