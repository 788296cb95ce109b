/**
 * Works out what a pair of connectors would do, from the two databases and without a cluster:
 * whether their configs are valid, what their transforms make of each table, and which DDL the sink
 * would run. It changes nothing.
 */
@NullMarked
package io.rowtide.cluster.preview;

import org.jspecify.annotations.NullMarked;
