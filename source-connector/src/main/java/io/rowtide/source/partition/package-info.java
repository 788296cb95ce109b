/**
 * Describes a table's partitions by the values of one column that each can hold, so that one which
 * is dropped, truncated or attached costs a reading of those values alone. An engine gives a {@code
 * PartitionLayout}, and the offset keeps its digest, a {@code PartitionMap}. A range here may be
 * wider than its partition, but never narrower: it is read again before it is swept.
 */
@NullMarked
package io.rowtide.source.partition;

import org.jspecify.annotations.NullMarked;
