/** Tells, from {@code destructive.txt}, whether a command irreversibly removes data or access. */
package dev.toolgate.policy.destructive;
