/** Moves a mirror and its ledger entry together. */
@NullMarked
package io.rowtide.sink.apply;

import org.jspecify.annotations.NullMarked;
