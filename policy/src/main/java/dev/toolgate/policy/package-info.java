/**
 * Decides what may happen to an action: {@link dev.toolgate.policy.Policy#evaluate} and its inputs
 * and result.
 */
package dev.toolgate.policy;
