/** Log capture, for any engine. */
@NullMarked
package io.rowtide.source.log;

import org.jspecify.annotations.NullMarked;
