/** Compares a source's rows with those in a lake's files, where no server can do it. */
@NullMarked
package io.rowtide.lake.verify;

import org.jspecify.annotations.NullMarked;
