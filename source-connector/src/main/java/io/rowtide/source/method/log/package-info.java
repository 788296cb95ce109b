/** Log capture, for any engine. */
@NullMarked
package io.rowtide.source.method.log;

import org.jspecify.annotations.NullMarked;
