/**
 * Applies a transform to records. {@link TopicTransformer} reads a record as a change, and asks the
 * transform's {@link TransformPlanner} for a plan once for each version of a table. {@link
 * RecordRewriter} carries that plan out, and writes the record back in the format in which it came.
 */
@NullMarked
package io.rowtide.smt.event;

import org.jspecify.annotations.NullMarked;
