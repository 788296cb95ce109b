/** How rows reach the target in bulk. */
@NullMarked
package io.rowtide.sink.store.jdbc.stage;

import org.jspecify.annotations.NullMarked;
