/**
 * Starts a Kafka broker, a Connect worker and PostgreSQL as child processes on loopback, for {@code
 * run} and {@code demo}. The tests start their other servers on the same base class.
 */
@NullMarked
package io.rowtide.cli.server;

import org.jspecify.annotations.NullMarked;
