/** The binlog's connection and events. The library speaks the protocol; the decoding is ours. */
@NullMarked
package io.rowtide.source.engine.mysql.binlog;

import org.jspecify.annotations.NullMarked;
