/**
 * Runs a replication file with no cluster. It starts a broker and a worker of its own, follows the
 * mirrors until they have caught up, and runs the file's hooks.
 */
@NullMarked
package io.rowtide.cli.run;

import org.jspecify.annotations.NullMarked;
