/**
 * The thread and the main loop that every capture method runs on. The thread connects, and connects
 * again after an outage. The loop checks the catalog, reads changes while the queue has room, runs
 * scans, and sends heartbeats and checkpoints.
 */
@NullMarked
package io.rowtide.source.capture.loop;

import org.jspecify.annotations.NullMarked;
