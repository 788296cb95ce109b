/**
 * What a target is to the rest of the sink. A {@link io.rowtide.sink.store.MirrorStore} keeps
 * mirrors and their ledger entries, and is told what to do in data, never in SQL. The other types
 * here are that data. Each kind of store has a package below this one.
 */
@NullMarked
package io.rowtide.sink.store;

import org.jspecify.annotations.NullMarked;
