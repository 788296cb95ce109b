/** Compares mirrors with their sources, value for value, while both may be changing. */
@NullMarked
package io.rowtide.cli.verify;

import org.jspecify.annotations.NullMarked;
