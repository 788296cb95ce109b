/** Reads and writes the console's own files, in a folder that only its user can read. */
@NullMarked
package io.rowtide.console.state;

import org.jspecify.annotations.NullMarked;
