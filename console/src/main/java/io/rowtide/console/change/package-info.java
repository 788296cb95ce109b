/** Changes the connectors' configs, one change at a time, and words their settings. */
@NullMarked
package io.rowtide.console.change;

import org.jspecify.annotations.NullMarked;
