/** The settings that every source connector has, whatever its capture method and engine. */
@NullMarked
package io.rowtide.source.settings;

import org.jspecify.annotations.NullMarked;
