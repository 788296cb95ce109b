/** The settings that every source has. */
@NullMarked
package io.rowtide.source.settings;

import org.jspecify.annotations.NullMarked;
