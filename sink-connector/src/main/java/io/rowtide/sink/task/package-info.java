/**
 * The work of one sink task, for any store: it buffers each partition's records, decides when to
 * write them and on which thread, rides out outages, and says which offsets Kafka may commit. It
 * also compares the ledger with Kafka, to find losses on tables that are quiet.
 */
@NullMarked
package io.rowtide.sink.task;

import org.jspecify.annotations.NullMarked;
