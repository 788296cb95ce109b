/** Decides how long a connector waits between tries during an outage, and when it gives up. */
@NullMarked
package io.rowtide.core.retry;

import org.jspecify.annotations.NullMarked;
