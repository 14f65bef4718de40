/** Shares the gateway's memory and worker threads fairly among connections and servers. */
package dev.toolgate.admission;
