/** Reads a replication file, and compiles it to connector configs. */
@NullMarked
package io.rowtide.cli.replication;

import org.jspecify.annotations.NullMarked;
