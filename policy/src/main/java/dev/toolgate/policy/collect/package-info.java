/** Operations on short lists. */
package dev.toolgate.policy.collect;
