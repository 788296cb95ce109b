/** Reads the cluster and the ledgers over and over, and remembers how each mirror has moved. */
@NullMarked
package io.rowtide.cli.console.watch;

import org.jspecify.annotations.NullMarked;
