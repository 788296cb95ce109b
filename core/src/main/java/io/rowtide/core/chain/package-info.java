/** The links that join a table's events, so that the sink can tell a replay from a gap. */
@NullMarked
package io.rowtide.core.chain;

import org.jspecify.annotations.NullMarked;
