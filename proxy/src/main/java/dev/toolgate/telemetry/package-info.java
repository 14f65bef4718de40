/** Records metrics and traces. */
package dev.toolgate.telemetry;
