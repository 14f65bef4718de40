/** What the parts of the gate hand to each other: a call, its audit records, and a refusal. */
package dev.toolgate.gate.call;
