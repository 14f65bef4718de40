/** Judges an analysed command by a policy's rules, presets and allowlist. */
package dev.toolgate.policy.rule;
