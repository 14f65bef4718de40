/** Lets people see and administer servers. */
package dev.toolgate.upstream.admin;
