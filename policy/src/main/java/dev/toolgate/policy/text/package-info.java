/** Provides the text matching and data-file reading that the policy's packages share. */
package dev.toolgate.policy.text;
