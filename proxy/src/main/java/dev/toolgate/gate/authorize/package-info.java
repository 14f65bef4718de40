/**
 * Decides whether a call is allowed, held or denied, and knows nothing of transports or upstreams.
 */
package dev.toolgate.gate.authorize;
