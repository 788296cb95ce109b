/** What the command and the console read of a source. */
@NullMarked
package io.rowtide.source.inspect;

import org.jspecify.annotations.NullMarked;
