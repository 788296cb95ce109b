/**
 * Trigger capture. It installs triggers that note each changed key in a shadow table, reads those
 * rows back, and presents the result to log capture as if it were a log.
 */
@NullMarked
package io.rowtide.source.method.trigger;

import org.jspecify.annotations.NullMarked;
