/** Records an allowed call, sends it at most once, and records its outcome. */
package dev.toolgate.gate.forward;
