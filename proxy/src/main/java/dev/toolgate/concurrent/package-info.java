/** Makes the gateway's named background threads. */
package dev.toolgate.concurrent;
