/**
 * Declares each setting once, reads it from a connector's config with any override for one table,
 * and collects the problems that validation reports.
 */
@NullMarked
package io.rowtide.core.settings;

import org.jspecify.annotations.NullMarked;
