/** Settings, their per-table overrides, and the problems that validation reports. */
@NullMarked
package io.rowtide.core.settings;

import org.jspecify.annotations.NullMarked;
