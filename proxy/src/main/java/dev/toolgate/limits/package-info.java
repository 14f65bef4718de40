/** States how large messages may be, and whether the heap has room for one. */
package dev.toolgate.limits;
