/**
 * Converts between changes and Connect records. {@link RecordReader} reads every {@link
 * RecordFormat}: Debezium's envelope with Rowtide's added fields, a flattened row, and a plain row.
 * {@link EnvelopeWriter} writes a source's events, and {@link RecordWriter} writes what a transform
 * has changed.
 */
@NullMarked
package io.rowtide.core.envelope;

import org.jspecify.annotations.NullMarked;
