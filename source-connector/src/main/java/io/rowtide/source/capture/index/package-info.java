/**
 * A file on the worker that holds a hash of each row that has been sent, by key. With it, reading a
 * table again sends only what differs. Losing the file costs a snapshot, and nothing else.
 */
@NullMarked
package io.rowtide.source.capture.index;

import org.jspecify.annotations.NullMarked;
