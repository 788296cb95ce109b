/**
 * Opens the binlog connection and splits its events into their fields. The binlog library only
 * speaks the protocol, because its decoders skip or alter some values.
 */
@NullMarked
package io.rowtide.source.engine.mysql.binlog;

import org.jspecify.annotations.NullMarked;
