/**
 * Brings a mirror's older rows into line with transforms that have changed, such as a new mask. It
 * stops the sink, rewrites the stored values, and asks the source for a snapshot.
 */
@NullMarked
package io.rowtide.cluster.rewrite;

import org.jspecify.annotations.NullMarked;
