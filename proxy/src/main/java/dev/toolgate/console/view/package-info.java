/** Shapes data for the console's templates. */
package dev.toolgate.console.view;
