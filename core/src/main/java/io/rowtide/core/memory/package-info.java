/** Shares a part of the worker's heap among the tasks that buffer rows in it. */
@NullMarked
package io.rowtide.core.memory;

import org.jspecify.annotations.NullMarked;
