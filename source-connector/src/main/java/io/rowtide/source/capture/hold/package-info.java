/**
 * Holds a table that cannot be captured while the others go on, and shows why. A held table's
 * changes pass, so it keeps no log back, and it gets a snapshot when it can be captured again.
 */
@NullMarked
package io.rowtide.source.capture.hold;

import org.jspecify.annotations.NullMarked;
