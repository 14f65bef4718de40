/** Provides what the endpoints of all revisions share in passing a client's call to the gate. */
package dev.toolgate.endpoint.relay;
