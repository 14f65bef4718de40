/** Works out which programs a parsed command would run, and with what words and effects. */
package dev.toolgate.policy.command;
