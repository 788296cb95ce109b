/** The databases that the console has been given a login to. */
@NullMarked
package io.rowtide.cli.console.connection;

import org.jspecify.annotations.NullMarked;
