/**
 * Captures changes from PostgreSQL's write-ahead log, through a replication slot and the pgoutput
 * plugin. {@code PostgresLogSource} joins the stream to the catalog and to snapshots.
 */
@NullMarked
package io.rowtide.source.engine.postgres.log;

import org.jspecify.annotations.NullMarked;
