/** Says what a tool's call does: its kind, the roles of its arguments, and the files it lists. */
package dev.toolgate.policy.tool;
