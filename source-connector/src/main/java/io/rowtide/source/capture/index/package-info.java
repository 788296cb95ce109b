/** A local index of each key's row hash, by which reading a table again sends only what differs. */
@NullMarked
package io.rowtide.source.capture.index;

import org.jspecify.annotations.NullMarked;
