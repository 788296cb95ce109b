/** A change on the wire: Debezium's envelope, plus our chain fields and cell states. */
@NullMarked
package io.rowtide.core.envelope;

import org.jspecify.annotations.NullMarked;
