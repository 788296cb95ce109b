/** Local servers for the demo, the tests and the benchmark: child processes on loopback. */
@NullMarked
package io.rowtide.cli.server;

import org.jspecify.annotations.NullMarked;
