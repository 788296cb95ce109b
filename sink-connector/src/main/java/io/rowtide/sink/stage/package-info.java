/** How rows reach the target in bulk. */
@NullMarked
package io.rowtide.sink.stage;

import org.jspecify.annotations.NullMarked;
