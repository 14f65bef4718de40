/**
 * Provides what all transports share: sending a message at most once, and reading one within
 * limits.
 */
package dev.toolgate.upstream.link;
