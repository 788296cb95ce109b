/**
 * Decides, from a ledger entry and an event's place in the chain, whether the event is next, is a
 * duplicate, or comes after a gap. It reads and writes nothing.
 */
@NullMarked
package io.rowtide.sink.apply.admit;

import org.jspecify.annotations.NullMarked;
