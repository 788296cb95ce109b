/** The one snapshot mechanism: key-range chunks, interleaved with the change stream. */
@NullMarked
package io.rowtide.source.capture.snapshot;

import org.jspecify.annotations.NullMarked;
