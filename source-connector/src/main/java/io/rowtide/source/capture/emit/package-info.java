/**
 * Turns batches of changes into Connect records, and holds those in a queue that is bounded in
 * bytes until Connect takes them. {@code TableEncoder} alone knows how a batch is encoded.
 */
@NullMarked
package io.rowtide.source.capture.emit;

import org.jspecify.annotations.NullMarked;
