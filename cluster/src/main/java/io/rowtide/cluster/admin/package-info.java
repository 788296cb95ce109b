/**
 * Changes Rowtide's connectors on a cluster: it creates, pauses, resumes and removes them, and asks
 * a source for a snapshot or a run.
 */
@NullMarked
package io.rowtide.cluster.admin;

import org.jspecify.annotations.NullMarked;
