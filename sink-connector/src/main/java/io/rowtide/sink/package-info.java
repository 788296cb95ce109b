/**
 * The JDBC sink's Connect classes, and what the command uses to look at a target. A task's records
 * go through {@code task}, {@code intake} and {@code apply} to a {@code store}.
 */
@NullMarked
package io.rowtide.sink;

import org.jspecify.annotations.NullMarked;
