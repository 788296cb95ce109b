/**
 * How rows reach a SQL target in bulk. A loader adds them straight to a mirror, or stages them
 * where one set-based statement can merge them into it. No value is ever rounded or cut on the way.
 */
@NullMarked
package io.rowtide.sink.store.jdbc.stage;

import org.jspecify.annotations.NullMarked;
