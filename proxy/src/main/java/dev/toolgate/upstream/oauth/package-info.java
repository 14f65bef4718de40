/** Signs the gateway in to servers that need OAuth, and keeps their tokens fresh. */
package dev.toolgate.upstream.oauth;
