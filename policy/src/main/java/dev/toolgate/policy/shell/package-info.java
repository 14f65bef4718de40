/** Parses bash, PowerShell and cmd commands without running them. */
package dev.toolgate.policy.shell;
