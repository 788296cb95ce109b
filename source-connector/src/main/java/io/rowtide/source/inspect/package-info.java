/**
 * Reads a captured table's rows from outside any worker, so that the command and the console can
 * compare them with a mirror's.
 */
@NullMarked
package io.rowtide.source.inspect;

import org.jspecify.annotations.NullMarked;
