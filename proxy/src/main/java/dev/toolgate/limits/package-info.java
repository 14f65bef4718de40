/** States how large messages may be. */
package dev.toolgate.limits;
