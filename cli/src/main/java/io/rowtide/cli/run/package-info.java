/** Runs a replication with no cluster, on a broker and a worker of its own. */
@NullMarked
package io.rowtide.cli.run;

import org.jspecify.annotations.NullMarked;
