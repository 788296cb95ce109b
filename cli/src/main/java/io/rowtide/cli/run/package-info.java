/**
 * Runs a replication file with no cluster. It gives the file's connectors to a worker in this
 * process, follows the mirrors until they have caught up, and runs the file's hooks.
 */
@NullMarked
package io.rowtide.cli.run;

import org.jspecify.annotations.NullMarked;
