/** What every capture method shares: its thread, its connections and its engine's contract. */
@NullMarked
package io.rowtide.source.capture.task;

import org.jspecify.annotations.NullMarked;
