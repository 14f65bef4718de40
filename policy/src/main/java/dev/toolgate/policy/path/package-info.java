/** Resolves the paths that a call touches, and judges them against a policy's limits. */
package dev.toolgate.policy.path;
