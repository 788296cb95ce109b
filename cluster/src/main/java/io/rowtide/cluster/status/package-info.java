/**
 * Tells the state of each mirrored table. It joins three things: the connectors' status in Connect,
 * the sources' stored offsets, and the sinks' ledgers.
 */
@NullMarked
package io.rowtide.cluster.status;

import org.jspecify.annotations.NullMarked;
