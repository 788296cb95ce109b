/** Decides how long a connector waits between tries during an outage, and when a person is told. */
@NullMarked
package io.rowtide.core.retry;

import org.jspecify.annotations.NullMarked;
