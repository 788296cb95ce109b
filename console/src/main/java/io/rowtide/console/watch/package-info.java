/**
 * Reads the cluster and the ledgers every second in the background, and remembers how each mirror
 * has moved. Pages are drawn from the latest reading.
 */
@NullMarked
package io.rowtide.console.watch;

import org.jspecify.annotations.NullMarked;
