/**
 * The batch record: many changes of one table in one Avro container. {@link BatchWriter} and {@link
 * BatchReader} turn a {@link BatchEnvelope} into bytes and back. Bytes that one Kafka record cannot
 * hold travel as several {@link BatchPart}s, which {@link BatchAssembler} joins again.
 */
@NullMarked
package io.rowtide.core.batch;

import org.jspecify.annotations.NullMarked;
